"""The `context` argument, and the variables that Lambda sets."""

import os
import random
import time
from types import SimpleNamespace
from typing import ClassVar

from ...settings import Settings

ACCOUNT = "000000000000"
_LONGEST_CALL = 900  # seconds on Lambda; what is left of a call that has no limit here
_random = random.Random()  # noqa: S311 - no secret, and apart from the one that a handler may seed


def set_variables(settings: Settings) -> None:
    """Give Lambda's variables a value unless the Function has, and `Context` its share of them."""
    default = os.environ.setdefault
    name = Context.function_name = default("AWS_LAMBDA_FUNCTION_NAME", settings.name or "function")
    Context.function_version = default("AWS_LAMBDA_FUNCTION_VERSION", "$LATEST")
    Context.memory_limit_in_mb = default("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "128")
    Context.log_group_name = default("AWS_LAMBDA_LOG_GROUP_NAME", f"/aws/lambda/{name}")
    Context.log_stream_name = default("AWS_LAMBDA_LOG_STREAM_NAME", os.uname().nodename)
    region = os.environ.get("AWS_REGION") or "local"
    Context.invoked_function_arn = f"arn:aws:lambda:{region}:{ACCOUNT}:function:{name}"
    default("AWS_LAMBDA_INITIALIZATION_TYPE", "on-demand")
    default("LAMBDA_TASK_ROOT", str(settings.source))
    default("AWS_XRAY_SDK_ENABLED", "false")  # it would take the line above for a sign of X-Ray


class Context:
    function_name: ClassVar[str]
    function_version: ClassVar[str]
    memory_limit_in_mb: ClassVar[str]
    log_group_name: ClassVar[str]
    log_stream_name: ClassVar[str]
    invoked_function_arn: ClassVar[str]
    identity = SimpleNamespace(cognito_identity_id=None, cognito_identity_pool_id=None)
    client_context = None
    tenant_id = None

    def __init__(self, started: float, timeout: float) -> None:
        self.aws_request_id = _new_uuid()
        self._deadline = started + timeout if timeout else None

    def get_remaining_time_in_millis(self) -> int:
        left = self._deadline - time.monotonic() if self._deadline else _LONGEST_CALL
        return max(int(left * 1000), 0)


def _new_uuid() -> str:
    """`uuid.uuid4` costs four times as much, and a system call."""
    digits = _random.randbytes(15).hex()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[12:15]}-8{digits[15:18]}-{digits[18:]}"
