{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "gitfn.activator.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "gitfn.activator.pods" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- with $policy.controllerIngressFrom }}
  ingress:
    - ports: [{ protocol: TCP, port: {{ include "gitfn.port" $ }} }]
      from:
        {{- toYaml . | nindent 8 }}
  {{- end }}
  egress:
    {{- include "gitfn.dnsEgress" . | nindent 4 }}
    - ports: [{ protocol: TCP, port: 8080 }]
      to:
        - namespaceSelector: {}
          {{- include "gitfn.functionPods" "deployment" | nindent 10 }}
    {{- with $policy.controllerEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
---
# The controller writes the rules: each sleeping Function's port admits those whom its pods admit.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "gitfn.activator.portsPolicy" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "gitfn.activator.labels" . | nindent 4 }}
    gitfn.dev/activator-ports: "1"
spec:
  podSelector:
    matchLabels:
      {{- include "gitfn.activator.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  {{- /* A rule for all ports moves here, so that sleepers stay reachable until the controller has written theirs. */}}
  {{- $installed := lookup "networking.k8s.io/v1" "NetworkPolicy" .Release.Namespace (include "gitfn.activator.name" .) }}
  {{- range $rule := dig "spec" "ingress" list $installed }}
  {{- if eq (toJson $rule.ports) (include "gitfn.activator.ports" $ | fromYamlArray | toJson) }}
  ingress: [{{ toJson $rule }}]
  {{- end }}
  {{- end }}
{{- end }}
