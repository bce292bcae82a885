{{- if and (include "probe-auth.usesPassword" .) (not .Values.existingSecret) -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "probe-auth.metadata" . | nindent 2 }}
type: Opaque
data:
  password: {{ .Values.htpasswdCreds.password | toString | b64enc | quote }}
{{- end }}
