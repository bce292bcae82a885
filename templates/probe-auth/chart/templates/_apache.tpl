{{/* Where the image keeps Apache's configuration, and the folders that the server writes to. */}}
{{- define "probe-auth.layout" -}}
{{- if eq .Values.server "php-apache" }}
config: /etc/apache2/apache2.conf
writable: [/tmp, /var/run/apache2, /var/lock/apache2]
{{- else if ne .Values.server "external" }}
config: /usr/local/apache2/conf/httpd.conf
writable: [/tmp, /usr/local/apache2/logs]
{{- else }}
writable: []
{{- end }}
{{- end }}

{{/* "true" if the chart keeps the server's password file. */}}
{{- define "probe-auth.keepsAccounts" -}}
{{- if and .Values.htpasswd (ne .Values.server "external") }}true{{ end }}
{{- end }}

{{/* The Secret that holds the site's users, if there is one. */}}
{{- define "probe-auth.usersSecret" -}}
{{- if and .Values.siteUsers.existingSecret .Values.siteUsers.htpasswd }}
{{- fail "Set siteUsers.htpasswd or siteUsers.existingSecret, not both." }}
{{- end }}
{{- if include "probe-auth.keepsAccounts" . }}
{{- .Values.siteUsers.htpasswd | empty | ternary .Values.siteUsers.existingSecret (printf "%s-users" (include "probe-auth.fullname" .)) }}
{{- end }}
{{- end }}

{{/* What the chart's own containers share. They run the app's image, which has sh and htpasswd. */}}
{{- define "probe-auth.helperContainer" -}}
image: {{ include "probe-auth.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
resources:
  {{- toYaml .Values.helperResources | nindent 2 }}
{{- end }}

{{- define "probe-auth.filesMount" -}}
- name: probe-files
  mountPath: /probe-auth/files
  readOnly: true
{{- end }}

{{- define "probe-auth.configureContainer" -}}
- name: configure
  {{- include "probe-auth.helperContainer" . | nindent 2 }}
  command:
    - sh
    - /probe-auth/files/configure.sh
    - {{ (include "probe-auth.layout" . | fromYaml).config }}
    - /probe-auth/config
    - {{ int .Values.containerPort | quote }}
    - /probe-auth/files/site.conf
  volumeMounts:
    {{- include "probe-auth.filesMount" . | nindent 4 }}
    - name: apache-config
      mountPath: /probe-auth/config
    {{- with .Values.volumeMounts }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{/*
The container that writes the password file. Takes a list: the root context, and whether it keeps running.
A pod in header mode sends the password of its own spec for life, so there the running one leaves that account alone.
*/}}
{{- define "probe-auth.accountsContainer" -}}
{{- $watches := last . }}
{{- with first . }}
{{- $readsPassword := not (and $watches (include "probe-auth.usesHeader" .)) -}}
- name: {{ $watches | ternary "refresh-accounts" "write-accounts" }}
  {{- include "probe-auth.helperContainer" . | nindent 2 }}
  command:
    - sh
    - /probe-auth/files/accounts.sh
    {{- if $watches }}
    - -w
    {{- end }}
    - {{ printf "-u%s" .Values.htpasswdCreds.user | quote }}
    {{- if $readsPassword }}
    - -f/probe-auth/secret/password
    {{- end }}
    - /probe-auth/accounts
    {{- if include "probe-auth.usersSecret" . }}
    - /probe-auth/users/htpasswd
    {{- end }}
    {{- with .Values.siteUsers.file }}
    - {{ quote . }}
    {{- end }}
  volumeMounts:
    {{- include "probe-auth.filesMount" . | nindent 4 }}
    - name: accounts
      mountPath: /probe-auth/accounts
    {{- if $readsPassword }}
    {{- include "probe-auth.passwordMount" . | nindent 4 }}
    {{- end }}
    {{- if include "probe-auth.usersSecret" . }}
    - name: site-users
      mountPath: /probe-auth/users
      readOnly: true
    {{- end }}
    {{- if and .Values.siteUsers.file .Values.volumeMounts }}
    {{- toYaml .Values.volumeMounts | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
