{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- range $policy.functionNamespaces | default .Values.watchNamespaces }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "gitfn.globalName" $ }}-consumers
  namespace: {{ quote . }}
  labels:
    {{- include "gitfn.labels" $ | nindent 4 }}
spec:
  {{- include "gitfn.functionPods" "consumer" | nindent 2 }}
  policyTypes: [Ingress, Egress]
  ingress:
    # For its report.
    - ports: [{ protocol: TCP, port: 8080 }]
      from:
        {{- include "gitfn.controllerPods" $ | nindent 8 }}
  egress:
    {{- include "gitfn.dnsEgress" $ | nindent 4 }}
    {{- include "gitfn.toActivator" $ | nindent 4 }}
    - ports: [{ protocol: TCP, port: 8080 }]
      to:
        - {{ include "gitfn.functionPods" "deployment" | indent 10 | trim }}
    {{- with $policy.triggerEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
