{{- /* The rules that span several values, which a schema could refuse but not explain. */}}
{{- with .Values }}
{{- if not .image.repository }}
{{- fail "set image.repository to where you pushed the image" }}
{{- end }}
{{- if and (not .tls.secret) (or .tls.mutual .tls.gamesCaSecret .tls.peerName) }}
{{- fail "tls.mutual, tls.gamesCaSecret and tls.peerName need tls.secret" }}
{{- end }}
{{- if not (or .auth.tokens .auth.allowUnauthenticated (and .tls.mutual .tls.gamesCaSecret)) }}
{{- fail "without auth.tokens, set both tls.mutual and tls.gamesCaSecret, or auth.allowUnauthenticated" }}
{{- end }}
{{- if and (not .auth.tokens) .tls.secret (eq .tls.secret .tls.gamesCaSecret) }}
{{- fail "without auth.tokens, tls.gamesCaSecret must differ from tls.secret, or a game could pass for world" }}
{{- end }}
{{- if .autoscaling.enabled }}
{{- range $role, $own := pick . "world" "brain" "geometry" }}
{{- if gt (int $own.replicas) (int $own.maxReplicas) }}
{{- fail (printf "%s.replicas is above %s.maxReplicas" $role $role) }}
{{- end }}
{{- if and (eq $.Values.autoscaling.metric "cpu") (not (dig "requests" "cpu" "" $own.resources)) }}
{{- fail (printf "autoscaling by CPU needs %s.resources.requests.cpu" $role) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
