global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  # Compose answers with the address of every replica, so `--scale worker=3` is scraped whole.
  - job_name: foreshock
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 6066
        refresh_interval: 10s
  - job_name: foreshock-alert
    static_configs:
      - targets: ["forwarder:6067"]
