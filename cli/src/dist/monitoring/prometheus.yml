# Watches the cluster of `flotilla local up`, or the one in Docker: prometheus --config.file=prometheus.yml
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: flotilla
    static_configs:
      - targets: [localhost:9292, localhost:9293, localhost:9294]
