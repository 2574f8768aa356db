"""The settings of a revision, as they are stored."""

from functools import cached_property
from typing import Self

from pydantic import Field

from reconciler.api.function.spec import RevisionSettings
from reconciler.api.model import Json, Model, fingerprint


class Settings(Model):
    """What edits have given a revision. In a set, its manifest goes with its files instead."""

    spec: Json | None = Field(None, repr=False)
    """Of a Function of no set: its `RevisionSettings`, less the defaults."""
    overrides: tuple[Json, ...] | None = Field(None, repr=False)
    """Of a set's member: the part of each override that is about those."""

    @classmethod
    def read(cls, content: object, digest: str) -> Self | None:
        """None unless the content is whole, and is what the digest names."""
        try:
            found = cls.model_validate(content)
            RevisionSettings.model_validate(found.spec or {})
        except ValueError:
            return None
        return found if found.digest == digest else None

    @cached_property
    def digest(self) -> str:
        return fingerprint(self.spec, self.overrides)

    @property
    def parts(self) -> tuple[Json, ...]:
        """As a list of partial specs."""
        return (self.spec or {},) if self.overrides is None else self.overrides

    def to_json(self) -> Json:
        # A null in an override removes a field, so it must stay.
        return {"spec": self.spec} if self.overrides is None else {"overrides": self.overrides}
