{{- /*
Wakes the Functions of namespaces that an upgrade takes from the activator. Any other upgrade has no hook.

It runs twice. The first run lets no call fail. The old controller may put a Function to sleep again
after that, so the second run follows once it has lost its rights.
*/}}
{{- $staying := include "gitfn.activator.namespaces" . | fromJsonArray }}
{{- $installed := lookup "apps/v1" "Deployment" .Release.Namespace (include "gitfn.activator.name" .) }}
{{- /* The namespaces to look in. "" stands for all. */}}
{{- $scopes := list }}
{{- if and $staying $installed }}
{{- range (first $installed.spec.template.spec.containers).env }}
{{- if eq .name "GITFN_WATCH_NAMESPACES" }}
{{- range fromJsonArray .value }}
{{- if and (not (has . $staying)) (lookup "v1" "Namespace" "" . | dig "status" "phase" "" | eq "Active") }}
{{- $scopes = append $scopes . }}
{{- end }}
{{- else }}
{{- $scopes = list "" }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- if $scopes }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "gitfn.name" . }}-wake-some
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "gitfn.activator.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-upgrade,post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 280
  template:
    {{- /* Not `closing`, for which the controller would wake the Functions of every namespace. */}}
    {{- include "gitfn.activator.pod" (list . "leaving" (compact $scopes) $staying) | nindent 4 }}
{{- /* By the second run the activator has lost its rights there, so they are lent to it again. */}}
{{- $hook := dict "helm.sh/hook" "post-upgrade" "helm.sh/hook-weight" "-1" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" }}
{{- $name := printf "%s-wake-some" (include "gitfn.globalName" .) }}
{{- range $scopes }}
{{- include "gitfn.activator.grant" (list $ $name . (include "gitfn.activator.rules" $) $hook) }}
{{- end }}
{{- end }}
