"""The chart's `routes`: which hosts a namespace may use, and what serves them."""

from typing import Literal, Self

from pydantic import BaseModel, ByteSize, Field, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from gitsync import GitSettings
from reconciler.api.kubernetes.resources import Quantity
from reconciler.api.model import Json
from reconciler.engine import EngineSettings
from reconciler.store import BucketSettings


class ParentGateway(BaseModel, extra="forbid"):
    name: str
    namespace: str
    section_name: str = ""


class RouteTls(BaseModel, extra="forbid"):
    """At most one is set."""

    cluster_issuer: str = ""
    issuer: str = ""
    secret_name: str = ""

    @property
    def is_on(self) -> bool:
        return bool(self.cluster_issuer or self.issuer or self.secret_name)


class RouteSettings(BaseModel, extra="forbid"):
    domain: str = ""
    hosts: dict[str, list[str]] = Field(default_factory=dict)
    """The namespaces that may use each host. `*.` stands for one label."""
    ingress_class_name: str = ""
    gateway: ParentGateway | None = None
    """With one, routes are HTTPRoutes."""
    tls: RouteTls = Field(default_factory=RouteTls)
    profiles: dict[str, dict[str, str]] = Field(default_factory=dict)
    """Annotations, by profile."""
    filters: dict[str, list[Json]] = Field(default_factory=dict)
    """An HTTPRoute's filters, by profile."""
    scheme: Literal["http", "https"] | None = None
    port: int | None = Field(None, ge=1, le=65535)

    def grants(self, host: str, namespace: str) -> bool:
        """The most specific entry decides: the host itself, the domain, then a wildcard."""
        if host in self.hosts:
            return namespace in self.hosts[host]
        parent = host.partition(".")[2]
        if self.domain and parent.endswith(f".{self.domain}"):
            return parent == f"{namespace}.{self.domain}"
        return namespace in self.hosts.get(f"*.{parent}", ())

    def url(self, host: str, prefix: str) -> str:
        scheme = self.scheme or ("https" if self.tls.is_on else "http")
        return f"{scheme}://{host}{f':{self.port}' if self.port else ''}{prefix}"


class FunctionPods(BaseModel, extra="forbid"):
    """Defaults for the pods of every Function."""

    profile: Literal["XS", "S", "M", "L", "XL"] | None = None
    """For Functions that set no resources. It takes precedence over `resources`."""
    # With no CPU limit, a start is not throttled.
    resources: Json = Field(
        default_factory=lambda: {
            "requests": {"cpu": "10m", "memory": "64Mi"},
            "limits": {"memory": "512Mi"},
        }
    )
    build_memory_limit: Quantity | None = "2Gi"
    """Raises that of `resources` while a Function builds."""
    fixed_ids: bool = True
    """False leaves the user and group IDs to the cluster, as OpenShift requires."""
    tolerations: list[Json] = Field(default_factory=list)
    node_selector: dict[str, str] = Field(default_factory=dict)
    topology_spread_constraints: list[Json] = Field(default_factory=list)
    """One without a label selector gets that of the Function's pods."""
    image_pull_secrets: list[Json] = Field(default_factory=list)
    image_pull_policy: Literal["Always", "IfNotPresent", "Never"] | None = None
    installer_env: dict[str, str] = Field(default_factory=dict)
    """For the container that installs dependencies, such as proxy variables."""
    trace_collector_endpoint: str = ""
    publisher_proxy_address: str = (
        "http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish"
    )


class ConsumerPods(BaseModel, extra="forbid"):
    """The pods that consume Functions' triggers."""

    image: str = "localhost/gitfn-controller"
    # A quota refuses a pod that leaves out any request or limit that it counts.
    resources: Json = Field(
        default_factory=lambda: {
            "requests": {"cpu": "10m", "memory": "96Mi"},
            "limits": {"cpu": "1", "memory": "512Mi"},
        }
    )


class StoreSettings(BaseModel, extra="forbid"):
    url: str = ""
    """The control port as Function pods reach it. Empty turns the store off."""
    directory: str = "/var/lib/gitfn/store"
    max_size: ByteSize = ByteSize(5 * 2**30)
    max_layer_size: ByteSize = ByteSize(2**30)
    max_source_size: ByteSize = ByteSize(256 * 2**20)
    s3: BucketSettings | None = None


class SleepSettings(BaseModel, extra="forbid"):
    has_activator: bool = False
    """One runs in the controller's namespace. Without it nothing sleeps."""
    namespaces: list[str] = Field(default_factory=list)
    """Where Functions may sleep. Empty means all."""
    patience_seconds: float = Field(30, ge=0)
    """For how long no activator may be ready before every Function is woken."""


class ControllerSettings(EngineSettings, BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="GITFN_", env_nested_delimiter="__", env_ignore_empty=True
    )

    namespace: str | None = None
    """The controller's own. It holds the Lease, and webhook Secrets that wake every Function."""
    installation_id: str | None = Field(None, pattern="^[a-z0-9-]{1,32}$")
    """In place of the one that follows from the cluster and the namespace."""
    pod_name: str | None = None
    pod_ip: str | None = None
    leader_election: bool = False
    lease_seconds: int = Field(15, ge=3)
    watch_namespaces: list[str] = Field(default_factory=list)
    """Empty means all."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    images: dict[str, str] = Field(default_factory=dict)
    """By built-in runtime."""
    max_bundle_size: ByteSize = ByteSize(4 * 2**20)
    """Compressed, for a source that is kept in Secrets."""
    function_pods: FunctionPods = Field(default_factory=FunctionPods)
    consumers: ConsumerPods = Field(default_factory=ConsumerPods)
    sleep: SleepSettings = Field(default_factory=SleepSettings)
    store: StoreSettings = Field(default_factory=StoreSettings)
    routes: RouteSettings = Field(default_factory=RouteSettings)
    git: GitSettings = Field(default_factory=GitSettings)

    @model_validator(mode="after")
    def _has_a_place_for_the_lease(self) -> Self:
        if self.leader_election and not self.namespace:
            raise ValueError("leader election needs GITFN_NAMESPACE, the namespace of its Lease")
        if self.store.s3 and not (self.namespace and self.store.url):
            raise ValueError("a bucket needs GITFN_STORE__URL, and GITFN_NAMESPACE for its Secret")
        return self
