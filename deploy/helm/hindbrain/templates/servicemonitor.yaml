{{- if .Values.serviceMonitor.enabled }}
{{- $metadata := include "hindbrain.metadata" (list $ "" "admin") | fromYaml }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- mergeOverwrite $metadata (dict "labels" .Values.serviceMonitor.labels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "hindbrain.selector" (list $ "admin") | nindent 6 }}
  endpoints:
    - port: admin
      interval: {{ .Values.serviceMonitor.interval }}
      relabelings:
        # The alerts and dashboards expect these two.
        - { action: replace, targetLabel: job, replacement: hindbrain }
        - { action: replace, targetLabel: role, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component] }
        - { action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name] }
        # The operator's own `service` label would rename the metrics' to `exported_service`.
        - { action: labeldrop, regex: service }
{{- end }}
