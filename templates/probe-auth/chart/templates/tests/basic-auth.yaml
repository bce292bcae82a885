{{- if .Values.tests.enabled -}}
apiVersion: v1
kind: Pod
metadata:
  name: {{ printf "%s-test" (include "probe-auth.fullname" .) | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "probe-auth.labels" . | nindent 4 }}
    app.kubernetes.io/component: test
  annotations:
    helm.sh/hook: test
    # The pod stays until the next test, so that `helm test --logs` can read it.
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  restartPolicy: Never
  serviceAccountName: {{ include "probe-auth.serviceAccountName" . | quote }}
  automountServiceAccountToken: false
  {{- with include "probe-auth.filled" (list . "imagePullSecrets" "nodeSelector" "tolerations") }}
  {{- . | nindent 2 }}
  {{- end }}
  securityContext:
    {{- toYaml .Values.podSecurityContext | nindent 4 }}
  containers:
    - name: test
      image: {{ .Values.tests.image | default (include "probe-auth.image" .) | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      securityContext:
        {{- toYaml .Values.securityContext | nindent 8 }}
      resources:
        {{- toYaml .Values.helperResources | nindent 8 }}
      command:
        - sh
        - /probe-auth/files/probe.sh
        - -s{{ include "probe-auth.fullname" . }}
        - -p{{ int .Values.service.port }}
        {{- include "probe-auth.probeOptions" . | nindent 8 }}
        {{- if .Values.htpasswd }}
        {{- include "probe-auth.accountOptions" . | nindent 8 }}
        {{- end }}
        - {{ .Values.htpasswd | ternary "guarded" "serves" }}
        - {{ quote .Values.probes.path }}
      volumeMounts:
        {{- include "probe-auth.filesMount" . | nindent 8 }}
        {{- if .Values.htpasswd }}
        {{- include "probe-auth.passwordMount" . | nindent 8 }}
        {{- end }}
  volumes:
    {{- include "probe-auth.filesVolume" . | nindent 4 }}
    {{- if .Values.htpasswd }}
    {{- include "probe-auth.passwordVolume" . | nindent 4 }}
    {{- end }}
{{- end }}
