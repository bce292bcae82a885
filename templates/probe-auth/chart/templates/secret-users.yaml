{{- if and (include "probe-auth.keepsAccounts" .) .Values.siteUsers.htpasswd -}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "probe-auth.usersSecret" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "probe-auth.labels" . | nindent 4 }}
type: Opaque
data:
  htpasswd: {{ .Values.siteUsers.htpasswd | b64enc | quote }}
{{- end }}
