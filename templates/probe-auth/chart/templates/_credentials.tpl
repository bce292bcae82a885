{{/* "true" if the probes, the server or the test need the probe account. */}}
{{- define "probe-auth.usesPassword" -}}
{{- $probesLogIn := and .Values.enableProbes (has .Values.probes.mode (list "exec" "header")) }}
{{- if and .Values.htpasswd (or $probesLogIn (ne .Values.server "external") .Values.tests.enabled) }}true{{ end }}
{{- end }}

{{/* "true" if the password is written into the pod spec. */}}
{{- define "probe-auth.usesHeader" -}}
{{- if and .Values.htpasswd .Values.enableProbes (eq .Values.probes.mode "header") }}true{{ end }}
{{- end }}

{{- define "probe-auth.passwordSecret" -}}
{{- .Values.existingSecret | default (include "probe-auth.fullname" .) }}
{{- end }}

{{/* A folder and not a subPath, which the kubelet would never refresh. */}}
{{- define "probe-auth.passwordMount" -}}
- name: probe-password
  mountPath: /probe-auth/secret
  readOnly: true
{{- end }}

{{- define "probe-auth.passwordVolume" -}}
- name: probe-password
  secret:
    secretName: {{ include "probe-auth.passwordSecret" . | quote }}
    defaultMode: 288 # 0440
    items:
      - key: password
        path: password
{{- end }}

{{/* Each of these would otherwise render, and then end in a 401. No message repeats the password. */}}
{{- define "probe-auth.checkCredentials" -}}
{{- $user := toString .Values.htpasswdCreds.user }}
{{- $password := .Values.htpasswdCreds.password }}
{{- if contains ":" $user }}
{{- fail "htpasswdCreds.user must not contain a colon: basic auth ends the user name at the first one." }}
{{- else if not (regexMatch "^[A-Za-z0-9][A-Za-z0-9_.@+-]{0,63}$" $user) }}
{{- fail "htpasswdCreds.user must be 1 to 64 letters, digits and . _ @ + -, starting with a letter or digit." }}
{{- else if not (or (kindIs "string" $password) (kindIs "invalid" $password)) }}
{{- fail "htpasswdCreds.password must be a string. Quote it, or use --set-literal: YAML reads 012345 as 5349." }}
{{- else if and .Values.existingSecret (include "probe-auth.usesHeader" .) }}
{{- fail "probes.mode=header needs the password at render time, so it cannot use existingSecret. Use probes.mode=exec." }}
{{- else if and .Values.existingSecret $password }}
{{- fail "Set htpasswdCreds.password or existingSecret, not both." }}
{{- else if $password }}
{{- if gt (len $password) 72 }}
{{- fail "htpasswdCreds.password is over 72 bytes, and bcrypt ignores the rest. Use a shorter one." }}
{{- else if regexMatch "[[:cntrl:]]" $password }}
{{- fail "htpasswdCreds.password holds a line break or another control character. --set-file keeps a file's last newline." }}
{{- end }}
{{- else if not .Values.existingSecret }}
{{- fail "There is no default password. Set htpasswdCreds.password (with --set-literal), or set existingSecret to a Secret with the key \"password\"." }}
{{- end }}
{{- end }}
