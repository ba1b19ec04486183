# docker compose up --build                 the parser on :8000, Prometheus on :9090, Grafana on :3000
# docker compose --profile gpu up --build   adds a parser on the first GPU, on :8001
name: ccgparse

x-parser: &parser
  init: true
  restart: unless-stopped
  # Longer than the drain and the flush after it.
  stop_grace_period: 35s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    CCGSERVE_API_KEY: ${CCGSERVE_API_KEY:-}
    CCGSERVE_LOG_REQUESTS: all
  logging:
    driver: local

services:
  parser:
    <<: *parser
    build: {context: ., target: cpu}
    ports: ["127.0.0.1:8000:8000"]

  parser-gpu:
    <<: *parser
    profiles: [gpu]
    build: {context: ., target: cuda}
    ports: ["127.0.0.1:8001:8000"]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, device_ids: ["0"], capabilities: [gpu]}

  prometheus:
    image: prom/prometheus:v2.53.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./service/deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:11.1.0
    restart: unless-stopped
    depends_on: [prometheus]
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Anyone who reaches the port may look, and there is no account with a default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/ccgparse.json
    volumes:
      - ./service/deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./service/deploy/grafana/dashboards:/etc/grafana/dashboards:ro

volumes:
  prometheus:
