{{- define "gitfn.activator.name" -}}{{ include "gitfn.name" . }}-activator{{- end -}}

{{- define "gitfn.activator.portsPolicy" -}}{{ include "gitfn.activator.name" . }}-ports{{- end -}}

{{- define "gitfn.activator.replicas" -}}
{{- $own := .Values.activator.replicas -}}
{{- kindIs "invalid" $own | ternary .Values.replicas $own | int -}}
{{- end -}}

{{/* Where it works, as JSON. Empty means everywhere. */}}
{{- define "gitfn.activator.namespaces" -}}
{{- $own := .Values.activator.namespaces -}}
{{- range $own -}}
{{- if and $.Values.watchNamespaces (not (has . $.Values.watchNamespaces)) -}}
{{- fail (printf "activator.namespaces: %s is not among watchNamespaces; add it there, or remove it" .) -}}
{{- end -}}
{{- end -}}
{{- $own | default .Values.watchNamespaces | toJson -}}
{{- end -}}

{{/* Both the activators and the hooks' pods. The controller's selector matches neither. */}}
{{- define "gitfn.activator.pods" -}}
app.kubernetes.io/name: gitfn-activator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "gitfn.activator.selector" -}}
{{ include "gitfn.activator.pods" . }}
gitfn.dev/activator: serving
{{- end -}}

{{- define "gitfn.activator.labels" -}}
{{- merge (include "gitfn.activator.pods" . | fromYaml) (include "gitfn.labels" . | fromYaml) | toYaml -}}
{{- end -}}

{{- define "gitfn.activator.metadata" -}}
name: {{ include "gitfn.activator.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "gitfn.activator.labels" . | nindent 2 }}
{{- end -}}

{{/* One for each sleeping Function: PORTS in reconciler/cluster/sleep/render.py. */}}
{{- define "gitfn.activator.ports" -}}
[{ protocol: TCP, port: 16000, endPort: 31999 }]
{{- end -}}

{{- define "gitfn.activatorPods" -}}
- namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: {{ quote .Release.Namespace }}
  podSelector:
    matchLabels:
      {{- include "gitfn.activator.selector" . | nindent 6 }}
{{- end -}}

{{/* An egress rule for whatever calls Functions. */}}
{{- define "gitfn.toActivator" -}}
- to:
    {{- include "gitfn.activatorPods" . | nindent 4 }}
  ports: {{ include "gitfn.activator.ports" . }}
{{- end -}}

{{/*
A pod template. It takes the root, the pod's role (serving, closing or leaving), the namespaces in
which it works, and those among them whose Functions it lets sleep on.
*/}}
{{- define "gitfn.activator.pod" -}}
{{- $role := index . 1 -}}
{{- $namespaces := index . 2 -}}
{{- $spared := index . 3 -}}
{{- with index . 0 -}}
metadata:
  labels:
    {{- merge (dict "gitfn.dev/activator" $role) (include "gitfn.activator.pods" . | fromYaml) .Values.podLabels | toYaml | nindent 4 }}
  {{- with .Values.podAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  serviceAccountName: {{ include "gitfn.activator.name" . }}
  enableServiceLinks: false
  securityContext:
    {{- $security := .Values.podSecurityContext }}
    {{- if not .Values.fixedIds }}
    {{- $security = omit $security "runAsUser" "runAsGroup" "fsGroup" "supplementalGroups" }}
    {{- end }}
    {{- toYaml $security | nindent 4 }}
  {{- range $field, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
  {{- if $value }}
  {{- dict $field $value | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  {{- if eq $role "serving" }}
  # It serves until another has taken its place, and then ends its calls.
  terminationGracePeriodSeconds: 560
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "gitfn.activator.selector" . | nindent 10 }}
  {{- else }}
  restartPolicy: Never
  {{- end }}
  containers:
    - name: activator
      image: {{ quote .Values.images.controller }}
      imagePullPolicy: {{ .Values.imagePullPolicy }}
      env:
        - name: GITFN_POD_NAME
          valueFrom: { fieldRef: { fieldPath: metadata.name } }
        - { name: GITFN_NAMESPACE, value: {{ quote .Release.Namespace }} }
        - { name: GITFN_LOG_LEVEL, value: {{ .Values.logLevel }} }
        - { name: GITFN_WATCH_NAMESPACES, value: {{ toJson $namespaces | quote }} }
        {{- with $spared }}
        - { name: GITFN_SPARED_NAMESPACES, value: {{ toJson . | quote }} }
        {{- end }}
        - { name: GITFN_HOLD__SECONDS, value: {{ int .Values.activator.holdSeconds | quote }} }
        - { name: GITFN_HOLD__CALLS, value: {{ int .Values.activator.maxHeld | quote }} }
        - { name: GITFN_HOLD__CALLS_EACH, value: {{ int .Values.activator.maxHeldPerFunction | quote }} }
      terminationMessagePolicy: FallbackToLogsOnError
      resources:
        {{- toYaml .Values.activator.resources | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
      {{- if eq $role "serving" }}
      args: [activator, --control-port, "{{ include "gitfn.port" . }}"]
      ports:
        - name: control
          containerPort: {{ include "gitfn.port" . }}
      startupProbe:
        httpGet: { path: /readyz, port: control }
        periodSeconds: 1
        timeoutSeconds: 5
        failureThreshold: 180
      livenessProbe:
        httpGet: { path: /healthz, port: control }
        periodSeconds: 10
        timeoutSeconds: 5
        failureThreshold: 6
      {{- else }}
      args: [activator, --wake-all]
      {{- end }}
{{- end -}}
{{- end -}}
