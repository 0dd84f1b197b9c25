{{- $roles := include "hindbrain.roles" . | fromYaml }}
{{- $leaveSeconds := 5 }}
{{- range $role, $it := $roles }}
{{- $own := get $.Values $role }}
{{- $files := include "hindbrain.files" (list $ $role) | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "hindbrain.metadata" (list $ $role $role) | nindent 2 }}
spec:
  {{- if not $.Values.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  # A match always has somewhere to go: the new replica is up, and in DNS, before an old one stops.
  strategy:
    rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 }
  minReadySeconds: {{ add $.Values.rollout.dnsCacheSeconds 5 }}
  selector:
    matchLabels: {{- include "hindbrain.selector" (list $ $role) | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "hindbrain.selector" (list $ $role) | fromYaml) ($.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $.Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # They would add HINDBRAIN_* variables.
      enableServiceLinks: false
      # The preStop sleep, the drain, and time to send the last spans.
      terminationGracePeriodSeconds: {{ add $leaveSeconds $.Values.rollout.drainSeconds 5 }}
      securityContext: {{- merge (dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault")) ($.Values.podSecurityContext | default dict) | toYaml | nindent 8 }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "hindbrain.selector" (list $ $role) | nindent 14 }}
        {{- end }}
      {{- range $key, $value := pick $.Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with $value }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: hindbrain
          image: "{{ $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args:
            - serve
            - {{ $role }}
            # Every address of either family, and of IPv4 alone on a node with no IPv6.
            - "--listen=[::]:{{ $it.port }}"
            - "--admin=[::]:{{ add $it.port 1000 }}"
            - --threads={{ $own.threads }}
            - --drain-s={{ $.Values.rollout.drainSeconds }}
            - --log-json
            {{- with $own.maxMatches }}
            - --max-matches={{ int . }}
            {{- end }}
            {{- with $own.maxBots }}
            - --max-bots={{ int . }}
            {{- end }}
            {{- range $it.dials }}
            - --{{ . }}={{ include "hindbrain.name" $ }}-{{ . }}:{{ (get $roles .).port }}
            {{- end }}
            {{- if and $it.dials $.Values.tls.peerName }}
            - --peer-name={{ $.Values.tls.peerName }}
            {{- end }}
            {{- range $flag, $_ := $files }}
            - --{{ $flag }}=/etc/hindbrain/{{ $flag }}
            {{- end }}
            {{- if not (or (hasKey $files "token-file") (hasKey $files "client-ca")) }}
            - --allow-unauthenticated
            {{- end }}
            {{- if eq $role "geometry" }}
            - --cache-dir=/var/cache/hindbrain
            {{- end }}
          {{- with concat ($.Values.env | default list) ($own.env | default list) }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - { name: grpc, containerPort: {{ $it.port }} }
            - { name: admin, containerPort: {{ add $it.port 1000 }} }
          # Each timeout is longer than the process takes to give its own verdict.
          readinessProbe:
            httpGet: { path: /readyz, port: admin }
            periodSeconds: 3
            timeoutSeconds: 2
            failureThreshold: 3
          livenessProbe:
            httpGet: { path: /livez, port: admin }
            periodSeconds: 15
            timeoutSeconds: 12
            failureThreshold: 2
          lifecycle:
            # Leave the Service first, so that a match that is handed over does not come back here.
            preStop:
              sleep: { seconds: {{ $leaveSeconds }} }
          resources: {{- toYaml $own.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            # Not by subPath, so that a changed Secret reaches the running process.
            - { name: secrets, mountPath: /etc/hindbrain, readOnly: true }
            {{- if eq $role "geometry" }}
            - { name: cache, mountPath: /var/cache/hindbrain }
            {{- end }}
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              {{- range $flag, $source := $files }}
              - secret:
                  name: {{ first $source | quote }}
                  items: [{ key: {{ last $source }}, path: {{ $flag }} }]
              {{- end }}
        {{- if eq $role "geometry" }}
        # The cache keeps itself to 1 GiB.
        - { name: cache, emptyDir: { sizeLimit: 2Gi } }
        {{- end }}
{{- end }}
