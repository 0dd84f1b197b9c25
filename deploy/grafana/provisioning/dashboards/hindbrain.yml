apiVersion: 1
providers:
  - name: hindbrain
    folder: Hindbrain
    type: file
    options:
      path: /var/lib/grafana/dashboards/hindbrain
