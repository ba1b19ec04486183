apiVersion: 1
providers:
  - name: ccgparse
    type: file
    options: {path: /etc/grafana/dashboards}
