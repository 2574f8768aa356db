"""What every operation of the dashboard works with."""

from typing import Annotated

from pydantic import AfterValidator

from reconciler.api.kubernetes.names import check_object_name
from reconciler.client.site import Site
from reconciler.client.traffic.prometheus import Prometheus
from reconciler.client.traffic.sampling import Samplers

Named = Annotated[str, AfterValidator(check_object_name)]
"""A name or a namespace from a page's address, checked before it goes into a path or a query."""


class Context:
    def __init__(self, site: Site, is_local: bool, prometheus: Prometheus | None) -> None:
        self.site, self.is_local, self.prometheus = site, is_local, prometheus
        self.samplers = Samplers()
