{{- /* These stay with no replicas, since the last activator needs them until all are awake. */}}
{{- define "gitfn.activator.rules" -}}
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch]
- apiGroups: [apps]
  resources: [deployments/scale]
  verbs: [get, update]
# `delete` is for the hooks that wake Functions.
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [list, watch, update, delete]
{{- end }}

{{- /* A role and its binding. It takes the root, the name, the namespace if any, the rules and annotations. */}}
{{- define "gitfn.activator.grant" -}}
{{- $root := index . 0 }}
{{- $kind := empty (index . 2) | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" (index . 1) "labels" (include "gitfn.activator.labels" $root | fromYaml) }}
{{- with index . 2 }}{{ $metadata = set $metadata "namespace" . }}{{ end }}
{{- with index . 4 }}{{ $metadata = set $metadata "annotations" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- index . 3 | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ index . 1 }}
subjects:
  - kind: ServiceAccount
    name: {{ include "gitfn.activator.name" $root }}
    namespace: {{ quote $root.Release.Namespace }}
{{- end }}

{{- $account := include "gitfn.activator.name" . }}
{{- $global := printf "%s-activator" (include "gitfn.globalName" .) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "gitfn.activator.metadata" . | nindent 2 }}
{{- /* To find the other activators. */}}
{{- include "gitfn.activator.grant" (list . $account .Release.Namespace `- { apiGroups: [""], resources: [pods], verbs: [list, watch] }` dict) }}
{{- range include "gitfn.activator.namespaces" . | fromJsonArray | default (list "") }}
{{- include "gitfn.activator.grant" (list $ $global . (include "gitfn.activator.rules" $) dict) }}
{{- end }}
---
# RBAC cannot tell gitfn's objects from the others of their kind.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $global }}
  labels:
    {{- include "gitfn.activator.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - { apiGroups: [apps], apiVersions: [v1], resources: [deployments/scale], operations: [UPDATE] }
      - apiGroups: [discovery.k8s.io]
        apiVersions: [v1]
        resources: [endpointslices]
        operations: [UPDATE, DELETE]
  matchConditions:
    - name: by-the-activator
      expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:{{ $account }}"
  variables:
    - { name: isScale, expression: 'request.resource.resource == "deployments"' }
    - { name: old, expression: dyn(oldObject) }
    - { name: new, expression: dyn(object) }
  validations:
    - message: the activator may only start the Deployment of a Function that has no replicas
      expression: >-
        !variables.isScale || (
          variables.old.spec.?replicas.orValue(0) == 0 &&
          "serverless.kyma-project.io/managed-by=function-controller"
            in variables.old.status.?selector.orValue("").split(","))
    - message: the activator may only write to its own EndpointSlices
      expression: >-
        variables.isScale ||
        variables.old.metadata.?labels[?"endpointslice.kubernetes.io/managed-by"].orValue("") == "activator.gitfn.dev"
    - message: the activator may only change the endpoints, and only while the Function sleeps
      expression: >-
        variables.isScale || request.operation == "DELETE" || (
          variables.old.metadata.?annotations[?"gitfn.dev/wakes"].hasValue() &&
          variables.new.?ports == variables.old.?ports &&
          variables.new.metadata.?labels == variables.old.metadata.?labels &&
          variables.new.metadata.?annotations == variables.old.metadata.?annotations &&
          variables.new.metadata.?finalizers == variables.old.metadata.?finalizers &&
          variables.new.metadata.?ownerReferences == variables.old.metadata.?ownerReferences)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $global }}
  labels:
    {{- include "gitfn.activator.labels" . | nindent 4 }}
spec:
  policyName: {{ $global }}
  validationActions: [Deny]
