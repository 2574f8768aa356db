# docs/install.md explains these values. Sizes are written as in Kubernetes: 64Mi, 5Gi.

# Whole image names. `make images push REGISTRY=...` writes them to images.yaml.
# A new runtime image rolls the Functions that use it. A new controller image rolls none,
# but restarts their triggers' consumers.
images:
  controller: localhost/gitfn-controller:0.3.0
  python312: localhost/gitfn-python312:0.3.0
  python313: localhost/gitfn-python313:0.3.0
  python314: localhost/gitfn-python314:0.3.0
  nodejs20: localhost/gitfn-nodejs20:0.3.0
  nodejs22: localhost/gitfn-nodejs22:0.3.0
  nodejs24: localhost/gitfn-nodejs24:0.3.0
  nodejs26: localhost/gitfn-nodejs26:0.3.0

# Further runtimes. Their images go under `images` too: ruby and ruby-builder, for example.
environments:
  dotnet: false
  go: false
  ruby: false
  nodejs22-all: false
  nodejs22-hanadb: false
  python312-all: false
  python312-hanadb: false

# The namespaces whose Functions are served. Empty means all. Each must exist.
watchNamespaces: []

# Names this installation in consumer groups and in the bucket. Empty derives it from the cluster
# and the release's namespace. Set it only to take the place of an installation that is gone.
installationId: ""

rollouts:
  # For Functions that do not say: commit, or sourceChange to roll only when their files change.
  rollOn: commit
  # Good revisions that each Function keeps for rolling back.
  historyLimit: 5
  # Functions that roll at once. 0 means no limit.
  maxConcurrent: 20
  # For Functions that do not say: how long a new revision is watched. 0s turns that off.
  probation: 2m
  # Likewise: a revision on probation is rolled back if more of its calls fail. 100 turns that off.
  maxErrorPercent: 50

git:
  # SSH host keys for every namespace, as in a known_hosts file.
  knownHosts: ""
  # Refuse an SSH host that has no known key. false trusts the first key that it shows.
  strictHostKeys: true
  # If not empty, the only hosts that Functions may name: git.example.com, "*.example.com:2222".
  allowedHosts: []
  # Hosts outside the cluster that may be sent a credential over http://, written as above.
  # It also holds for store.s3.endpoint.
  plainHttpHosts: []
  # The total time for listing a repository's references, and for a fetch.
  timeoutSeconds: 60
  fetchTimeoutSeconds: 300
  # Failed polls are repeated ever more slowly, up to this. An interval or Retry-After may be longer.
  maxBackoffSeconds: 300
  # Repositories that are worked on at once: in all, and on one host.
  workers: 32
  workersPerHost: 8

# A Function whose source passes one of these fails alone.
limits:
  bundleSize: 4Mi # compressed, for a source that is kept in Secrets
  sourceSize: 512Mi # all of its files
  fileSize: 256Mi
  files: 20000
  depth: 64 # nested folders
  downloadSize: 512Mi # one response of the git server
  unpackedSize: 1Gi # that response, inflated
  objectSize: 32Mi # a tree or a delta, which is inflated in memory
  objects: 250000 # in one response

# For Functions with spec.routes. docs/routes.md explains these.
routes:
  # A Function's own host is NAME.NAMESPACE.domain.
  domain: ""
  # Any other host, and the namespaces that may use it: {api.example.com: [shop]}.
  hosts: {}
  # Routes are Ingresses of this class, or of the cluster's default one.
  ingressClassName: ""
  # With {name, namespace} and perhaps sectionName, they are HTTPRoutes of that Gateway.
  gateway: {}
  # For Ingresses, one of: clusterIssuer or issuer of cert-manager, or secretName in each namespace.
  tls: {}
  # Named sets of annotations, such as a login. One called `default` is for routes that name none.
  profiles: {}
  # With a Gateway, each profile's filters.
  filters: {}
  # Needed without `tls`: https if TLS ends elsewhere, as in a Gateway, or http to do without.
  scheme: ""
  # For status.url, if it is not the scheme's usual one.
  port: null

# For git, commit statuses and installs of dependencies. Handlers do not get these.
# They are written into pod specs, so leave passwords out.
proxy:
  http: ""
  https: ""
  noProxy: ""

# Installed dependencies, build results and large sources.
store:
  maxSize: 5Gi
  maxLayerSize: 1Gi
  maxSourceSize: 256Mi # compressed
  # Any volume source, such as {persistentVolumeClaim: {claimName: gitfn-store}}.
  # Empty means an emptyDir, which is refilled after each restart.
  volume: {}
  # A bucket that also holds them, so that a new leader needs neither git nor a new install.
  s3:
    bucket: "" # empty means none
    endpoint: "" # empty means Amazon's
    region: us-east-1
    # Each installation needs a prefix of its own: it deletes what its Functions do not use.
    prefix: gitfn
    # In the release's namespace, with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
    secretName: ""

# For the pods of every Function. A change here rolls them all.
functionPods:
  # For Functions that set no resources: one of Kyma's profiles (XS to XL), or else `resources`.
  profile: ""
  resources:
    requests: { cpu: 10m, memory: 64Mi }
    limits: { memory: 512Mi }
  # Raises that limit for the init container of a Function that has a build. "" leaves it.
  buildMemoryLimit: 2Gi
  nodeSelector: {}
  tolerations: []
  # A constraint without a labelSelector gets that of the Function's own pods.
  topologySpreadConstraints: []
  # These Secrets must be in each Function's namespace.
  imagePullSecrets: []
  imagePullPolicy: ""
  # More variables for the container that installs dependencies.
  installerEnv: {}
  # Where handlers send spans (OTLP over HTTP) and CloudEvents.
  traceCollectorEndpoint: ""
  publisherProxyAddress: http://eventing-publisher-proxy.kyma-system.svc.cluster.local/publish

# Takes the calls of Functions that sleep. Its pods are placed and secured as the controller's.
activator:
  # null means as many as the controller has. With 0 nothing sleeps.
  replicas: null
  # Where Functions may sleep. Empty means wherever they are served.
  namespaces: []
  # A call that has waited this long for its Function gets 503, as do calls beyond these counts.
  holdSeconds: 60
  maxHeldPerFunction: 500
  maxHeld: 2000
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 768Mi }

# false sets no user or group ID on the controller's pods or on Functions', as OpenShift requires.
fixedIds: true

# The pod that consumes a Function's triggers. It runs the controller's image.
consumers:
  resources:
    requests: { cpu: 10m, memory: 96Mi }
    limits: { cpu: "1", memory: 512Mi }

# ---- The controller's own pods ----

# One leads, and the others stand by. With more than one there is also a disruption budget.
replicas: 1
# How long a standby waits for a leader that has fallen silent.
leaseSeconds: 15
# Functions that are reconciled at once.
workers: 8
logLevel: info
resources:
  requests: { cpu: 100m, memory: 192Mi }
  limits: { memory: 1Gi }
imagePullPolicy: IfNotPresent
imagePullSecrets: []
podLabels: {}
podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# ---- Optional objects ----

# Exposes /hooks to git hosts, and nothing else.
ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecretName: ""
  # Needed without tlsSecretName: https if TLS ends elsewhere, or http to do without.
  scheme: ""
  annotations: {}

# For clusters that deny all traffic by default: these close Functions to all but what is listed here.
# A Function that any NetworkPolicy guards sleeps only if this is enabled.
networkPolicy:
  enabled: false
  # Who may call the controller, beside Functions: the ingress controller and Prometheus.
  controllerIngressFrom:
    - namespaceSelector: {}
  # Must cover the API server and the git hosts, whose addresses the chart cannot know.
  controllerEgress:
    - {}
  # Where to put the policy for Function pods. Empty means watchNamespaces.
  functionNamespaces: []
  # Who may call a Function, beside its schedules and triggers.
  functionIngressFrom:
    - podSelector: {}
  # What Function pods may call, beside DNS and the store. Must cover the package indexes.
  functionEgress:
    - ports: [{ protocol: TCP, port: 443 }]
  # What consumers of triggers may call, beside DNS and Functions. Must cover every broker.
  triggerEgress:
    - ports: [{ protocol: TCP, port: 9092, endPort: 9096 }]

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
alerts:
  enabled: false
  labels: {}
  severity: warning
  # Of GitfnRollbackFailed: a revision that failed may still be taking calls.
  criticalSeverity: critical
  # How long each must last.
  downFor: 5m
  failingFor: 1m
  absentFor: 5m
  gitFailingFor: 15m
  behindFor: 15m
  rolledBackFor: 1m
  triggerFailingFor: 5m
  triggerLaggingFor: 15m
  # A trigger lags while more messages than this wait.
  triggerLag: 1000

# A ConfigMap with dashboards/gitfn.json, for Grafana's sidecar to find by these labels.
grafanaDashboard:
  enabled: false
  labels: { grafana_dashboard: "1" }
