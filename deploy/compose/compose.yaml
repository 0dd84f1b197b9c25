# A fleet on one machine, under load, to look at and to break. Nothing here authenticates, so every
# published port is on loopback. See docs/deployment.md.
name: hindbrain

x-hindbrain: &hindbrain
  image: hindbrain:compose
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than the drain's 25 s.
  stop_grace_period: 30s

x-environment: &environment
  HINDBRAIN_ALLOW_UNAUTHENTICATED: "true"
  HINDBRAIN_THREADS: "1"
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318

services:
  world:
    <<: *hindbrain
    # Builds the image that the others use too.
    build: { context: ../.., dockerfile: deploy/image/Dockerfile }
    pull_policy: build
    command: [serve, world, "--listen=0.0.0.0:7420", "--brain=brain:7421", "--geometry=geometry:7422"]
    environment: *environment
    depends_on: [brain, geometry]
    ports: ["127.0.0.1:7420:7420", "127.0.0.1:8420:8420"]

  brain:
    <<: *hindbrain
    command: [serve, brain, "--listen=0.0.0.0:7421", "--geometry=geometry:7422"]
    environment: *environment
    depends_on: [geometry]
    deploy: { replicas: 2 }

  geometry:
    <<: *hindbrain
    command: [serve, geometry, "--listen=0.0.0.0:7422", --no-cache]
    environment: *environment
    deploy: { replicas: 2 }

  load:
    <<: *hindbrain
    command: [bench, "--target=world:7420", "--matches=${MATCHES:-10}", --seconds=3600, --no-cache]
    depends_on: [world]
    # As process 1, the generator would ignore SIGTERM.
    init: true

  jaeger:
    image: docker.io/jaegertracing/all-in-one:1.72.0
    command: [--memory.max-traces=20000, "--collector.otlp.http.host-port=0.0.0.0:4318"]
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --enable-feature=exemplar-storage
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: docker.io/grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      # The least role that may follow an exemplar to its trace.
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /var/lib/grafana/dashboards/hindbrain/fleet.json
    volumes:
      - ./datasources.yml:/etc/grafana/provisioning/datasources/hindbrain.yml:ro
      - ../grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ../grafana/dashboards:/var/lib/grafana/dashboards/hindbrain:ro
    ports: ["127.0.0.1:3000:3000"]
