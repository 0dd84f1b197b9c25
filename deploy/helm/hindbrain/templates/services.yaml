{{- range $role, $it := include "hindbrain.roles" . | fromYaml }}
---
apiVersion: v1
kind: Service
metadata: {{- include "hindbrain.metadata" (list $ $role $role) | nindent 2 }}
spec:
  # The caller sees every replica, and chooses one for each match.
  clusterIP: None
  selector: {{- include "hindbrain.selector" (list $ $role) | nindent 4 }}
  ports:
    - { name: grpc, port: {{ $it.port }}, targetPort: grpc }
{{- end }}
{{- if .Values.external.enabled }}
---
apiVersion: v1
kind: Service
metadata: {{- include "hindbrain.metadata" (list $ "world" "external") | nindent 2 }}
  {{- with .Values.external.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.external.type }}
  {{- if ne .Values.external.type "ClusterIP" }}
  # Keeps the game's address, for networkPolicy.games, and saves a hop.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- include "hindbrain.selector" (list $ "world") | nindent 4 }}
  ports:
    - { name: grpc, port: 7420, targetPort: grpc }
{{- end }}
---
# Every pod's admin port, for scraping.
apiVersion: v1
kind: Service
metadata: {{- include "hindbrain.metadata" (list $ "admin" "admin") | nindent 2 }}
spec:
  clusterIP: None
  # A draining replica is still scraped.
  publishNotReadyAddresses: true
  selector: {{- include "hindbrain.selector" (list $ "") | nindent 4 }}
  ports:
    - { name: admin, port: 8420, targetPort: admin }
