{{/* The options of probe.sh that every check shares, as list items. */}}
{{- define "probe-auth.probeOptions" -}}
- -t{{ int .Values.probesTimeout }}
{{- with .Values.probes.host }}
- {{ printf "-H%s" . | quote }}
{{- end }}
{{- with .Values.probes.forwardedProto }}
- -F{{ . }}
{{- end }}
{{- end }}

{{/* The options that name the probe account. */}}
{{- define "probe-auth.accountOptions" -}}
- {{ printf "-u%s" .Values.htpasswdCreds.user | quote }}
- -f/probe-auth/secret/password
{{- end }}

{{/* "true" if the probes run probe.sh. Without basic auth, a plain GET does the same job. */}}
{{- define "probe-auth.usesExec" -}}
{{- if and .Values.htpasswd .Values.enableProbes (eq .Values.probes.mode "exec") }}true{{ end }}
{{- end }}

{{/* One probe's handler. Takes a list: the root context, and whether an exec probe logs in. */}}
{{- define "probe-auth.handler" -}}
{{- $logsIn := last . }}
{{- with first . }}
{{- if eq .Values.probes.mode "tcp" -}}
tcpSocket:
  port: http
{{- else if include "probe-auth.usesExec" . -}}
{{- if $logsIn -}}
# The probe logs in, since the kubelet counts a 401 as a failure. (probe-auth/probe-401)
{{- else -}}
# The liveness probe sends no password, so a wrong one stops traffic and restarts nothing. (probe-auth/liveness-password)
{{- end }}
exec:
  command:
    - sh
    - /probe-auth/files/probe.sh
    - -p{{ int .Values.containerPort }}
    {{- include "probe-auth.probeOptions" . | nindent 4 }}
    {{- if $logsIn }}
    {{- include "probe-auth.accountOptions" . | nindent 4 }}
    {{- end }}
    - {{ $logsIn | ternary "serves" "answers" }}
    - {{ quote .Values.probes.path }}
{{- else -}}
httpGet:
  path: {{ eq .Values.probes.mode "path" | ternary .Values.probes.healthPath .Values.probes.path | quote }}
  port: http
  {{- if or (include "probe-auth.usesHeader" .) .Values.probes.host .Values.probes.forwardedProto }}
  httpHeaders:
    {{- if include "probe-auth.usesHeader" . }}
    # The probe logs in, since the kubelet counts a 401 as a failure. (probe-auth/probe-401)
    - name: Authorization
      value: Basic {{ printf "%s:%s" .Values.htpasswdCreds.user .Values.htpasswdCreds.password | b64enc }}
    {{- end }}
    {{- with .Values.probes.host }}
    - name: Host
      value: {{ quote . }}
    {{- end }}
    {{- with .Values.probes.forwardedProto }}
    - name: X-Forwarded-Proto
      value: {{ . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "probe-auth.probes" -}}
{{- range $kind := list "startup" "readiness" "liveness" }}
{{- $probe := get $.Values.probes $kind }}
{{ $kind }}Probe:
  {{- include "probe-auth.handler" (list $ (or (ne $kind "liveness") (not (empty $probe.authenticate)))) | nindent 2 }}
  timeoutSeconds: {{ int $.Values.probesTimeout }}
  {{- toYaml (omit $probe "authenticate") | nindent 2 }}
{{- end }}
{{- end }}
