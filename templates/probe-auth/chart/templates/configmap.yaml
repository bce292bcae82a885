{{- $opensHealthPath := and (eq .Values.probes.mode "path") (ne .Values.server "external") }}
{{- if and $opensHealthPath .Values.htpasswd (eq .Values.probes.healthPath .Values.probes.path) }}
{{- fail "probes.healthPath is open to everyone, so it must differ from probes.path, which needs a password." }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "probe-auth.metadata" . | nindent 2 }}
data:
  probe.sh: |
    {{- .Files.Get "files/probe.sh" | trim | nindent 4 }}
  {{- if ne .Values.server "external" }}
  configure.sh: |
    {{- .Files.Get "files/configure.sh" | trim | nindent 4 }}
  {{- /* In every mode, since old pods see this ConfigMap too while a new mode rolls out. */}}
  health.txt: |
    ok
  site.conf: |
    {{- tpl (.Files.Get "files/site.conf") . | trim | nindent 4 }}
  {{- end }}
  {{- if include "probe-auth.keepsAccounts" . }}
  accounts.sh: |
    {{- .Files.Get "files/accounts.sh" | trim | nindent 4 }}
  {{- end }}
