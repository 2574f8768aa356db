"""Connections to hosts that a Function names: guarded, and under a deadline."""

from gitsync.network.deadline import Deadline, DeadlineGroup
from gitsync.network.guard import check_host, connect
from gitsync.network.guarded_http import GuardedHttp, Response
from gitsync.network.rate_limits import rate_limit_wait, retry_after

__all__ = [
    "Deadline",
    "DeadlineGroup",
    "GuardedHttp",
    "Response",
    "check_host",
    "connect",
    "rate_limit_wait",
    "retry_after",
]
