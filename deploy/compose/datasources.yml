apiVersion: 1
datasources:
  - name: Hindbrain metrics
    uid: hindbrain-prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    jsonData:
      timeInterval: 5s
      exemplarTraceIdDestinations:
        - name: trace_id
          datasourceUid: hindbrain-jaeger
  - name: Jaeger
    uid: hindbrain-jaeger
    type: jaeger
    access: proxy
    url: http://jaeger:16686
