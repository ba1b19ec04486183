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
    # Its address may change when it starts again, and the old one would then be reported as down.
    relabel_configs:
      - {source_labels: [__meta_dns_name], regex: "(.+)", target_label: instance, replacement: "$1:8000"}
