{{- if .Values.networkPolicy.enabled }}
{{- $roles := include "hindbrain.roles" . | fromYaml }}
{{- range $role, $it := $roles }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "hindbrain.metadata" (list $ $role $role) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "hindbrain.selector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* An empty `from` would admit everyone, so a rule with no peers is left out. */}}
  ingress:
    {{- if and (eq $role "world") $.Values.networkPolicy.games }}
    - ports: [{ port: {{ $it.port }} }]
      from: {{- toYaml $.Values.networkPolicy.games | nindent 8 }}
    {{- end }}
    {{- range $caller, $its := $roles }}
    {{- if has $role $its.dials }}
    - ports: [{ port: {{ $it.port }} }]
      from:
        - podSelector:
            matchLabels: {{- include "hindbrain.selector" (list $ $caller) | nindent 14 }}
    {{- end }}
    {{- end }}
    {{- with $.Values.networkPolicy.monitoring }}
    - ports: [{ port: {{ add $it.port 1000 }} }]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
  egress:
    # To any address, since a node's own DNS cache is not a pod.
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- range $it.dials }}
    - ports: [{ port: {{ (get $roles .).port }} }]
      to:
        - podSelector:
            matchLabels: {{- include "hindbrain.selector" (list $ .) | nindent 14 }}
    {{- end }}
    {{- with $.Values.networkPolicy.egress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
