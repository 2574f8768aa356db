{{- with .Values.ingress }}
{{- if .enabled }}
{{- $host := required "ingress.host must name the host that git servers will call" .host }}
{{- if not (or .tlsSecretName .scheme) }}
{{- fail "the Ingress would carry webhook tokens unencrypted: set ingress.tlsSecretName, or set ingress.scheme to https if TLS ends elsewhere. To accept plain HTTP, set ingress.scheme to http" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "gitfn.metadata" $ | nindent 2 }}
  annotations:
    {{- /* For `gitfn webhook create`, which cannot see TLS that ends elsewhere. */}}
    {{- merge (dict "gitfn.dev/scheme" (.scheme | default "https")) (.annotations | default dict) | toYaml | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote .tlsSecretName }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          # Only the hooks: the same port serves /metrics and the store.
          - path: /hooks
            pathType: Prefix
            backend:
              service:
                name: {{ include "gitfn.name" $ }}
                port:
                  name: http
{{- end }}
{{- end }}
