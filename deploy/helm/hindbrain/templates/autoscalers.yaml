{{- if .Values.autoscaling.enabled }}
{{- range $role, $own := pick .Values "world" "brain" "geometry" }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "hindbrain.metadata" (list $ $role $role) | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "hindbrain.name" $ }}-{{ $role }}
  minReplicas: {{ $own.replicas }}
  maxReplicas: {{ $own.maxReplicas }}
  metrics:
    {{- if eq $.Values.autoscaling.metric "cpu" }}
    - type: ContainerResource
      containerResource:
        name: cpu
        container: hindbrain
        target: { type: Utilization, averageUtilization: {{ $.Values.autoscaling.targetPercent }} }
    {{- else }}
    - type: Pods
      pods:
        metric: { name: hindbrain_load }
        target: { type: AverageValue, averageValue: {{ mul $.Values.autoscaling.targetPercent 10 }}m }
    {{- end }}
  behavior:
    # Each replica that goes has its matches moved, so shrink slowly.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - { type: Pods, value: 1, periodSeconds: 120 }
{{- end }}
{{- end }}
