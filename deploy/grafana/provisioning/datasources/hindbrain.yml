# Grafana takes PROMETHEUS_URL and TEMPO_URL from its environment.
apiVersion: 1
datasources:
  - name: Hindbrain metrics
    uid: hindbrain-prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL
    jsonData:
      # The scrape interval, from which Grafana works out the window of each rate.
      timeInterval: 15s
      exemplarTraceIdDestinations:
        - name: trace_id
          datasourceUid: hindbrain-tempo
  - name: Hindbrain traces
    uid: hindbrain-tempo
    type: tempo
    access: proxy
    url: $TEMPO_URL
