{{/* The values as the controller reads them: see reconciler/cluster/settings.py. */}}
{{- define "gitfn.settings" -}}
{{- $git := .Values.git -}}
{{- $limits := .Values.limits -}}
{{- $pods := .Values.functionPods -}}
{{- if not (hasKey $git "plainHttpHosts") -}}
{{- fail "git.plainHttpHosts is missing, as when --reuse-values keeps the defaults of an older release: upgrade with --values or --reset-then-reuse-values" -}}
{{- end -}}
GITFN_NAMESPACE: {{ quote .Release.Namespace }}
# Even a single replica overlaps with its successor during an upgrade.
GITFN_LEADER_ELECTION: true
GITFN_LEASE_SECONDS: {{ int .Values.leaseSeconds }}
GITFN_LOG_LEVEL: {{ .Values.logLevel }}
{{- with .Values.installationId }}
GITFN_INSTALLATION_ID: {{ quote . }}
{{- end }}
GITFN_WORKERS: {{ int .Values.workers }}
GITFN_WATCH_NAMESPACES: {{ toJson .Values.watchNamespaces }}
{{- $images := omit .Values.images "controller" }}
{{- range $name, $_ := .Files.Get "environments.yaml" | fromYaml }}
{{- $images = omit $images $name (printf "%s-builder" $name) }}
{{- end }}
GITFN_IMAGES: {{ toJson $images }}
GITFN_ROLL_ON: {{ .Values.rollouts.rollOn }}
GITFN_HISTORY_LIMIT: {{ int .Values.rollouts.historyLimit }}
GITFN_MAX_CONCURRENT_ROLLOUTS: {{ int .Values.rollouts.maxConcurrent }}
GITFN_PROBATION: {{ quote .Values.rollouts.probation }}
{{- /* Helm drops a value that is set to null. The controller's default then holds. */}}
{{- if not (kindIs "invalid" .Values.rollouts.maxErrorPercent) }}
GITFN_MAX_ERROR_PERCENT: {{ int .Values.rollouts.maxErrorPercent }}
{{- end }}
GITFN_MAX_BUNDLE_SIZE: {{ $limits.bundleSize }}B
GITFN_GIT:
  known_hosts: {{ toJson $git.knownHosts }}
  strict_host_keys: {{ $git.strictHostKeys }}
  allowed_hosts: {{ toJson $git.allowedHosts }}
  plain_http_hosts: {{ toJson $git.plainHttpHosts }}
  timeout: {{ int $git.timeoutSeconds }}
  fetch_timeout: {{ int $git.fetchTimeoutSeconds }}
  max_backoff: {{ int $git.maxBackoffSeconds }}
  workers: {{ int $git.workers }}
  workers_per_host: {{ int $git.workersPerHost }}
  max_source_size: {{ $limits.sourceSize }}B
  max_file_size: {{ $limits.fileSize }}B
  max_files: {{ int $limits.files }}
  max_depth: {{ int $limits.depth }}
  max_download_size: {{ $limits.downloadSize }}B
  max_unpacked_size: {{ $limits.unpackedSize }}B
  max_object_size: {{ $limits.objectSize }}B
  max_objects: {{ int $limits.objects }}
{{- with .Values.routes }}
{{- /* Helm drops a key that has no value, as in `hosts:`, and that means empty. */}}
{{- $tls := .tls | default dict }}
{{- if and .gateway (or .ingressClassName .tls) }}
{{- fail "routes.gateway excludes routes.ingressClassName and routes.tls: give the Gateway's listener the certificate, and set routes.scheme to https" }}
{{- end }}
{{- if and (or .domain .hosts) (not (or .tls .scheme)) }}
{{- $remedy := empty .gateway | ternary "set routes.tls, or set routes.scheme to https if TLS ends elsewhere" "set routes.scheme to https if the Gateway's listener has a certificate" }}
{{- fail (printf "routes would carry calls and logins unencrypted: %s. To accept plain HTTP, set routes.scheme to http" $remedy) }}
{{- end }}
GITFN_ROUTES:
  domain: {{ .domain | default "" | toJson }}
  hosts: {{ .hosts | default dict | toJson }}
  ingress_class_name: {{ .ingressClassName | default "" | toJson }}
  {{- with .gateway }}
  gateway:
    name: {{ toJson .name }}
    namespace: {{ toJson .namespace }}
    section_name: {{ .sectionName | default "" | toJson }}
  {{- end }}
  tls:
    cluster_issuer: {{ $tls.clusterIssuer | default "" | toJson }}
    issuer: {{ $tls.issuer | default "" | toJson }}
    secret_name: {{ $tls.secretName | default "" | toJson }}
  profiles: {{ .profiles | default dict | toJson }}
  filters: {{ .filters | default dict | toJson }}
  scheme: {{ .scheme | default nil | toJson }}
  port: {{ toJson .port }}
{{- end }}
GITFN_SLEEP:
  has_activator: {{ include "gitfn.activator.replicas" . | ne "0" }}
  namespaces: {{ include "gitfn.activator.namespaces" . }}
GITFN_STORE:
  url: http://{{ include "gitfn.name" . }}.{{ .Release.Namespace }}.svc
  directory: {{ include "gitfn.storeMount" . }}/store
  max_size: {{ .Values.store.maxSize }}B
  max_layer_size: {{ .Values.store.maxLayerSize }}B
  max_source_size: {{ .Values.store.maxSourceSize }}B
  {{- with .Values.store.s3 }}
  {{- if or .bucket .endpoint .secretName }}
  {{- $_ := required "store.s3.bucket: name the bucket" .bucket }}
  {{- $secret := required "store.s3.secretName: name the Secret that holds the bucket's key" .secretName }}
  s3: {{ set (omit . "secretName") "secret_name" $secret | toJson }}
  {{- end }}
  {{- end }}
GITFN_CONSUMERS:
  image: {{ quote .Values.images.controller }}
  resources: {{ (.Values.consumers).resources | default dict | toJson }}
GITFN_FUNCTION_PODS:
  profile: {{ $pods.profile | default nil | toJson }}
  resources: {{ $pods.resources | default dict | toJson }}
  fixed_ids: {{ .Values.fixedIds }}
  node_selector: {{ toJson $pods.nodeSelector }}
  tolerations: {{ toJson $pods.tolerations }}
  build_memory_limit: {{ $pods.buildMemoryLimit | default nil | toJson }}
  topology_spread_constraints: {{ toJson $pods.topologySpreadConstraints }}
  image_pull_secrets: {{ toJson $pods.imagePullSecrets }}
  image_pull_policy: {{ $pods.imagePullPolicy | default nil | toJson }}
  installer_env: {{ mergeOverwrite (include "gitfn.proxy" . | fromJson) $pods.installerEnv | toJson }}
  trace_collector_endpoint: {{ toJson $pods.traceCollectorEndpoint }}
  publisher_proxy_address: {{ toJson $pods.publisherProxyAddress }}
{{- end -}}

{{/* In both spellings, since programs disagree on which one they read. */}}
{{- define "gitfn.proxy" -}}
{{- $proxy := .Values.proxy -}}
{{- $variables := dict -}}
{{- range $name, $value := dict "http_proxy" $proxy.http "https_proxy" $proxy.https "no_proxy" $proxy.noProxy -}}
{{- if $value -}}
{{- $variables = merge $variables (dict $name $value (upper $name) $value) -}}
{{- end -}}
{{- end -}}
{{- toJson $variables -}}
{{- end -}}

{{- define "gitfn.env" -}}
{{- $settings := include "gitfn.settings" . | fromYaml -}}
{{- with $settings.Error }}{{ fail . }}{{ end -}}
{{- $settings = merge (include "gitfn.proxy" . | fromJson) $settings -}}
{{- range .Values.extraEnv }}{{ $settings = omit $settings .name }}{{ end -}}
{{- range $name, $value := $settings }}
- name: {{ $name }}
  {{- /* Kubernetes would expand $(NAME) and $$ in a value. */}}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | replace "$" "$$" | toJson }}
{{- end }}
{{- end -}}
