{{/* Short enough to take any of the suffixes. */}}
{{- define "hindbrain.name" -}}
{{- contains "hindbrain" .Release.Name | ternary .Release.Name (print .Release.Name "-hindbrain") | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{/* Each service's port, and the services that it dials. Its admin port is 1000 higher. */}}
{{- define "hindbrain.roles" -}}
world: { port: 7420, dials: [brain, geometry] }
brain: { port: 7421, dials: [geometry] }
geometry: { port: 7422, dials: [] }
{{- end }}

{{/* These two take (list $ ROLE). An empty role means all three. */}}
{{- define "hindbrain.selector" -}}
app.kubernetes.io/name: hindbrain
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- with last . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "hindbrain.labels" -}}
{{- $root := first . -}}
{{ include "hindbrain.selector" . }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
helm.sh/chart: {{ print $root.Chart.Name "-" $root.Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Takes (list $ ROLE SUFFIX). */}}
{{- define "hindbrain.metadata" -}}
name: {{ include "hindbrain.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "hindbrain.labels" (initial .) | nindent 2 }}
{{- end }}

{{- define "hindbrain.gamesSecret" -}}
{{ .Values.auth.gamesSecret | default (print (include "hindbrain.name" .) "-games") }}
{{- end }}

{{- define "hindbrain.internalSecret" -}}
{{ .Values.auth.internalSecret | default (print (include "hindbrain.name" .) "-internal") }}
{{- end }}

{{/*
The secret files that one service reads, and no others, as FLAG: [SECRET, KEY]. Takes (list $ ROLE).
Each is mounted under its flag's name.
*/}}
{{- define "hindbrain.files" -}}
{{- $root := first . }}
{{- $role := last . }}
{{- $tls := $root.Values.tls }}
{{- $internal := include "hindbrain.internalSecret" $root | quote }}
operator-token-file: [{{ $internal }}, operator-tokens]
{{- if eq $role "world" }}
handover-key-file: [{{ $internal }}, handover-key]
{{- end }}
{{- if $root.Values.auth.tokens }}
{{- if eq $role "world" }}
token-file: [{{ include "hindbrain.gamesSecret" $root | quote }}, tokens]
{{- else }}
token-file: [{{ $internal }}, peer-tokens]
{{- end }}
{{- if ne $role "geometry" }}
peer-token-file: [{{ $internal }}, peer-tokens]
{{- end }}
{{- end }}
{{- with $tls.secret }}
tls-cert: [{{ quote . }}, tls.crt]
tls-key: [{{ quote . }}, tls.key]
{{- if ne $role "geometry" }}
peer-ca: [{{ quote . }}, ca.crt]
{{- end }}
{{- if and (eq $role "world") $tls.gamesCaSecret }}
client-ca: [{{ quote $tls.gamesCaSecret }}, ca.crt]
{{- else if and (ne $role "world") $tls.mutual }}
client-ca: [{{ quote . }}, ca.crt]
{{- end }}
{{- end }}
{{- end }}
