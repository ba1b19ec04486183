global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: ccgserve
    static_configs:
      - targets: ["parser:8000"]
    # Found by name, so that it is not reported as down while its profile is off.
    dns_sd_configs:
      - {names: [parser-gpu], type: A, port: 8000}
