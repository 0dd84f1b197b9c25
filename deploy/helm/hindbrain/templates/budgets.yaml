{{- range $role, $_ := include "hindbrain.roles" . | fromYaml }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "hindbrain.metadata" (list $ $role $role) | nindent 2 }}
spec:
  maxUnavailable: 1
  # A replica that is not ready must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "hindbrain.selector" (list $ $role) | nindent 6 }}
{{- end }}
