# Turns on what the defaults leave off.
image: { tag: "1.2", pullSecrets: [registry] }
brain:
  threads: 2
  maxMatches: 100
  maxBots: 1000000
  env: [{ name: HINDBRAIN_IDLE_S, value: "60" }]
external: { enabled: true, annotations: { example.com/internal: "true" } }
autoscaling: { metric: load }
tls: { secret: services, peerName: hindbrain, mutual: true, gamesCaSecret: games }
networkPolicy:
  games: [{ ipBlock: { cidr: 192.0.2.0/24 } }]
  egress: [{ to: [{ podSelector: { matchLabels: { app: collector } } }], ports: [{ port: 4318 }] }]
serviceMonitor: { enabled: true, labels: { release: prometheus } }
env: [{ name: RUST_LOG, value: info }]
podAnnotations: { example.com/team: bots }
podLabels: { team: bots }
priorityClassName: system-cluster-critical
nodeSelector: { pool: bots }
tolerations: [{ key: pool, operator: Exists }]
affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: batch } } }
