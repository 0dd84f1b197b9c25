{{- /* What a Secret already holds wins, so both an upgrade and your own edits keep their tokens. */}}
{{- $wanted := dict }}
{{- if and .Values.auth.tokens (not .Values.auth.gamesSecret) }}
{{- $_ := set $wanted "games" (dict "tokens" (randAlphaNum 43 | b64enc)) }}
{{- end }}
{{- if not .Values.auth.internalSecret }}
{{- $_ := set $wanted "internal" (dict "peer-tokens" (randAlphaNum 43 | b64enc) "operator-tokens" (randAlphaNum 43 | b64enc) "handover-key" (randAlphaNum 43 | b64enc)) }}
{{- end }}
{{- range $suffix, $fresh := $wanted }}
{{- $old := lookup "v1" "Secret" $.Release.Namespace (print (include "hindbrain.name" $) "-" $suffix) }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "hindbrain.metadata" (list $ "" $suffix) | nindent 2 }}
data: {{- merge ($old.data | default dict) $fresh | toYaml | nindent 2 }}
{{- end }}
