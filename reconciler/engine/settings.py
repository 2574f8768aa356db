from typing import Annotated

from pydantic import BaseModel, Field

from reconciler.api.durations import duration_between
from reconciler.api.function.source import RollOn


class EngineSettings(BaseModel):
    workers: int = Field(8, ge=1)
    roll_on: RollOn = "commit"
    """For Functions that do not say."""
    history_limit: int = Field(5, ge=1)
    max_concurrent_rollouts: int = Field(20, ge=0)
    """Zero means no limit."""
    probation: Annotated[str, duration_between("0s", "24h")] = "2m"
    max_error_percent: int = Field(50, ge=0, le=100)
    """100 rolls no revision back for its failed calls."""
    finish_seconds: float = Field(30, ge=0)
    """For how long a rollout that shows no fault may keep a newer commit waiting."""
