{{/* The folders that get an emptyDir, as a JSON list: the server's and writablePaths, unless volumeMounts has them. */}}
{{- define "probe-auth.writablePaths" -}}
{{- $paths := concat (include "probe-auth.layout" . | fromYaml).writable (.Values.writablePaths | default list) | uniq }}
{{- range .Values.volumeMounts }}
{{- $paths = without $paths (clean .mountPath) }}
{{- end }}
{{- toJson ($paths | default list) }}
{{- end }}

{{- define "probe-auth.volumeMounts" -}}
{{- $config := (include "probe-auth.layout" . | fromYaml).config }}
{{- include "probe-auth.filesMount" . }}
{{- if include "probe-auth.usesExec" . }}
{{ include "probe-auth.passwordMount" . }}
{{- end }}
{{- if $config }}
- name: apache-config
  mountPath: {{ dir $config }}
  readOnly: true
{{- end }}
{{- if include "probe-auth.keepsAccounts" . }}
- name: accounts
  mountPath: /probe-auth/accounts
  readOnly: true
{{- end }}
{{- range $index, $path := include "probe-auth.writablePaths" . | fromJsonArray }}
- name: writable-{{ $index }}
  mountPath: {{ quote $path }}
{{- end }}
{{- /* What is mounted inside Apache's folder is in the copy already. Mounted again, it would undo the copy's changes. */}}
{{- range .Values.volumeMounts }}
{{- if not (and $config (hasPrefix (printf "%s/" (dir $config)) (printf "%s/" .mountPath))) }}
{{ toYaml (list .) }}
{{- end }}
{{- end }}
{{- end }}

{{- define "probe-auth.filesVolume" -}}
- name: probe-files
  configMap:
    name: {{ include "probe-auth.fullname" . | quote }}
{{- end }}

{{- define "probe-auth.volumes" -}}
{{- include "probe-auth.filesVolume" . }}
{{- if or (include "probe-auth.usesExec" .) (include "probe-auth.keepsAccounts" .) }}
{{ include "probe-auth.passwordVolume" . }}
{{- end }}
{{- if ne .Values.server "external" }}
- name: apache-config
  emptyDir:
    medium: Memory
{{- end }}
{{- if include "probe-auth.keepsAccounts" . }}
- name: accounts
  emptyDir:
    medium: Memory
{{- end }}
{{- with include "probe-auth.usersSecret" . }}
- name: site-users
  secret:
    secretName: {{ quote . }}
    defaultMode: 288 # 0440
    items:
      - key: htpasswd
        path: htpasswd
{{- end }}
{{- range $index, $path := include "probe-auth.writablePaths" . | fromJsonArray }}
- name: writable-{{ $index }}
  emptyDir: {}
{{- end }}
{{- with .Values.volumes }}
{{ toYaml . }}
{{- end }}
{{- end }}
