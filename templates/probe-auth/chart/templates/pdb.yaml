{{- if .Values.podDisruptionBudget.enabled -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "probe-auth.metadata" . | nindent 2 }}
spec:
  {{- with .Values.podDisruptionBudget.minAvailable }}
  minAvailable: {{ toYaml . }}
  {{- else }}
  maxUnavailable: {{ toYaml .Values.podDisruptionBudget.maxUnavailable }}
  {{- end }}
  # Pods that a wrong password keeps unready must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "probe-auth.selectorLabels" . | nindent 6 }}
{{- end }}
