"""The activator's settings, read from GITFN_* variables. The chart sets them from its values."""

from typing import Literal

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from reconciler.proxy.holding import HoldLimits


class ActivatorSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="GITFN_", env_nested_delimiter="__", env_ignore_empty=True
    )

    namespace: str
    """Its own, where it finds the other activators."""
    pod_name: str
    watch_namespaces: list[str] = Field(default_factory=list)
    """Empty means all."""
    spared_namespaces: list[str] = Field(default_factory=list)
    """Those whose Functions `--wake-all` lets sleep on."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    hold: HoldLimits = Field(default_factory=HoldLimits)
    linger_seconds: float = Field(10, ge=0)
    """For how long calls still come by a way that has closed."""

    @property
    def scopes(self) -> list[str | None]:
        return [*dict.fromkeys(self.watch_namespaces)] or [None]
