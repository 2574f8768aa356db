{{- $replicas := include "gitfn.activator.replicas" . | int }}
{{- $namespaces := include "gitfn.activator.namespaces" . | fromJsonArray }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "gitfn.activator.metadata" . | nindent 2 }}
spec:
  replicas: {{ $replicas }}
  selector:
    matchLabels:
      {{- include "gitfn.activator.selector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 100%, maxUnavailable: 0 }
  template:
    {{- include "gitfn.activator.pod" (list . "serving" $namespaces list) | nindent 4 }}
{{- if $replicas }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "gitfn.name" . }}-wake-all
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "gitfn.activator.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-delete
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 280
  # While its pod exists the controller lets nothing sleep, so that must outlast the controller.
  ttlSecondsAfterFinished: 30
  template:
    {{- include "gitfn.activator.pod" (list . "closing" $namespaces list) | nindent 4 }}
{{- end }}
{{- if gt $replicas 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "gitfn.activator.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "gitfn.activator.selector" . | nindent 6 }}
{{- end }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "gitfn.activator.metadata" . | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "gitfn.activator.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: control
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}
