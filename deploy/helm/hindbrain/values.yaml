image:
  # Required: where you pushed the image.
  repository: ""
  # The chart's appVersion if empty. It may end in @sha256:...
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Each of the three services also takes `maxMatches` and `maxBots`, for a whole replica, and `env`.
# Request a core for each thread. A CPU limit would delay ticks.
world:
  # The least, when autoscaling.
  replicas: 2
  maxReplicas: 10
  threads: 1
  resources:
    requests: { cpu: 1, memory: 512Mi }
    # Above the 2 GiB of levels at which world refuses more.
    limits: { memory: 3Gi }
brain:
  replicas: 2
  maxReplicas: 10
  threads: 1
  resources:
    requests: { cpu: 1, memory: 256Mi }
    limits: { memory: 1Gi }
geometry:
  replicas: 2
  maxReplicas: 10
  threads: 1
  resources:
    requests: { cpu: 1, memory: 512Mi }
    limits: { memory: 2Gi }

# Games in the cluster use world's headless Service. This adds a second one, with a single address.
external:
  enabled: false
  # Or NodePort or ClusterIP.
  type: LoadBalancer
  annotations: {}

autoscaling:
  enabled: true
  # `cpu`, as a share of the request; or `load`, which is hindbrain_load and needs a metrics adapter.
  metric: cpu
  targetPercent: 40

rollout:
  # How long a stopping replica has to hand its matches over.
  drainSeconds: 25
  # How long the cluster's DNS may give a stale answer. An old replica outlives the start of its
  # replacement by longer than this, so that world never knows only dead addresses.
  dnsCacheSeconds: 30

auth:
  # Bearer tokens on every hop.
  tokens: true
  # Must be set to leave any hop with neither tokens nor client certificates.
  allowUnauthenticated: false
  # Secrets of your own. One that is not named is generated, and kept across upgrades.
  # Its key `tokens` has the games' tokens, one a line.
  gamesSecret: ""
  # Its keys: `peer-tokens` (services present the first, and accept all), `operator-tokens` and
  # `handover-key`.
  internalSecret: ""

tls:
  # Turns on TLS for every hop. Its keys: `tls.crt`, `tls.key` and `ca.crt`, as cert-manager writes.
  secret: ""
  # The name to expect in the certificate. If empty, those of the brain and geometry Services.
  peerName: ""
  # Brain and geometry require a client certificate signed by that `ca.crt`.
  mutual: false
  # World requires of games a client certificate signed by this Secret's `ca.crt`.
  gamesCaSecret: ""

networkPolicy:
  enabled: true
  # Who may reach world, and who the admin ports, as NetworkPolicy peers. An empty list means nobody.
  games:
    - podSelector: {}
  monitoring:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  # Egress rules beyond DNS and the services themselves. A trace collector needs one.
  egress: []

# Needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

# For every pod. `env` is a list, as in a container: OTEL_*, RUST_LOG, or any HINDBRAIN_* setting.
env: []
podAnnotations: {}
podLabels: {}
podSecurityContext:
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
