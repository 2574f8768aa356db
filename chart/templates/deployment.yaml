apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "gitfn.metadata" . | nindent 2 }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels:
      {{- include "gitfn.selector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    {{- if .Values.store.volume }}
    # The volume may attach to one node only, so the old pod has to let go of it first.
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
    {{- else }}
    rollingUpdate: { maxSurge: 100%, maxUnavailable: 0 }
    {{- end }}
  template:
    metadata:
      labels:
        {{- merge (include "gitfn.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "gitfn.name" . }}
      # A Service named gitfn would add GITFN_* variables, which read as settings.
      enableServiceLinks: false
      securityContext:
        {{- $security := .Values.podSecurityContext }}
        {{- if not .Values.fixedIds }}
        {{- $security = omit $security "runAsUser" "runAsGroup" "fsGroup" "supplementalGroups" }}
        {{- end }}
        {{- toYaml $security | nindent 8 }}
      containers:
        - name: controller
          image: {{ quote .Values.images.controller }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          args: [controller, --control-port, "{{ include "gitfn.port" . }}"]
          ports:
            - name: control
              containerPort: {{ include "gitfn.port" . }}
          env:
            - name: GITFN_POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: GITFN_POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            {{- include "gitfn.env" . | trim | nindent 12 }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          startupProbe:
            httpGet: { path: /healthz, port: control }
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe:
            httpGet: { path: /healthz, port: control }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: control }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 5
          lifecycle:
            # Webhooks keep arriving until every node has heard that the pod is leaving.
            preStop: { sleep: { seconds: 3 } }
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: store, mountPath: {{ include "gitfn.storeMount" . }} }
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: store
          {{- .Values.store.volume | default (dict "emptyDir" dict) | toYaml | nindent 10 }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "gitfn.selector" . | nindent 14 }}
      {{- range $field, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $field $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
