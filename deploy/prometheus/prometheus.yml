# Start Prometheus with --enable-feature=exemplar-storage, or no panel leads to a trace.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The alerts select this job by name.
  - job_name: hindbrain
    file_sd_configs:
      - files: [targets.yml]
