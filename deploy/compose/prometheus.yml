global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: hindbrain
    # A service's name resolves to all of its replicas.
    dns_sd_configs:
      - { names: [world], type: A, port: 8420, refresh_interval: 5s }
      - { names: [brain], type: A, port: 8421, refresh_interval: 5s }
      - { names: [geometry], type: A, port: 8422, refresh_interval: 5s }
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: role }
