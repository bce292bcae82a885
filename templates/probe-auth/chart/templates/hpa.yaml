{{- if .Values.autoscaling.enabled -}}
{{- $cpu := int .Values.autoscaling.targetCPUUtilizationPercentage }}
{{- $memory := int .Values.autoscaling.targetMemoryUtilizationPercentage }}
{{- if not (or $cpu $memory) }}
{{- fail "autoscaling.enabled needs a CPU or a memory target." }}
{{- else if gt (int .Values.autoscaling.minReplicas) (int .Values.autoscaling.maxReplicas) }}
{{- fail "autoscaling.minReplicas is above autoscaling.maxReplicas." }}
{{- end -}}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "probe-auth.metadata" . | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "probe-auth.fullname" . | quote }}
  minReplicas: {{ int .Values.autoscaling.minReplicas }}
  maxReplicas: {{ int .Values.autoscaling.maxReplicas }}
  {{- with .Values.autoscaling.behavior }}
  behavior:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  metrics:
    {{- range $resource, $target := dict "cpu" $cpu "memory" $memory }}
    {{- if $target }}
    - type: Resource
      resource:
        name: {{ $resource }}
        target:
          type: Utilization
          averageUtilization: {{ $target }}
    {{- end }}
    {{- end }}
{{- end }}
