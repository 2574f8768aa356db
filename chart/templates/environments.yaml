{{- $isKnown := .Capabilities.APIVersions.Has "gitfn.dev/v1alpha1/Environment" }}
{{- range $name, $spec := .Files.Get "environments.yaml" | fromYaml }}
{{- if get ($.Values.environments | default dict) $name }}
{{- $image := printf "localhost/gitfn-%%s:%s" $.Chart.AppVersion }}
{{- $_ := set $spec "image" (get $.Values.images $name | default (printf $image $name)) }}
{{- with $spec.builder }}
{{- $builder := printf "%s-builder" $name }}
{{- $_ := set . "image" (get $.Values.images $builder | default (printf $image $builder)) }}
{{- end }}
---
apiVersion: gitfn.dev/v1alpha1
kind: Environment
metadata:
  name: {{ $name }}
  labels:
    {{- include "gitfn.labels" $ | nindent 4 }}
  {{- if not $isKnown }}
  # Helm refuses a release that brings both a kind and objects of it. So the first time they are
  # made afterwards, marked as the release's own, and the next upgrade takes them in.
  annotations:
    helm.sh/hook: post-install,post-upgrade
    meta.helm.sh/release-name: {{ quote $.Release.Name }}
    meta.helm.sh/release-namespace: {{ quote $.Release.Namespace }}
  {{- end }}
spec:
  {{- toYaml $spec | nindent 2 }}
{{- end }}
{{- end }}
