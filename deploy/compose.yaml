# docker compose -f deploy/compose.yaml up
name: kitchenscale

x-service: &service
  build: {context: .., dockerfile: deploy/Dockerfile, target: cpu}
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 30s

services:
  type:
    <<: *service
    command: [serve, type, --port=50052, --metrics-port=9152, --shared-cores]
  unit:
    <<: *service
    command: [serve, unit, --port=50053, --metrics-port=9153, --shared-cores]
  quantity:
    <<: *service
    command: [serve, quantity, --port=50054, --metrics-port=9154, --shared-cores]
  orchestrator:
    <<: *service
    command:
      - serve
      - orchestrator
      - --port=50051
      - --metrics-port=9151
      - --type-target=type:50052
      - --unit-target=unit:50053
      - --quantity-target=quantity:50054
    ports: ["127.0.0.1:50051:50051"]
  web:
    <<: *service
    command: [serve, web, --port=8080, --metrics-port=9155, "--target=orchestrator:50051"]
    ports: ["127.0.0.1:8080:8080"]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./helm/kitchenscale/files/rules.yaml:/etc/prometheus/rules.yaml:ro
    ports: ["127.0.0.1:9090:9090"]
  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/kitchenscale.json
    volumes:
      - ./compose/grafana/datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./compose/grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/kitchenscale.yaml:ro
      - ./helm/kitchenscale/files/dashboard.json:/etc/dashboards/kitchenscale.json:ro
    ports: ["127.0.0.1:3000:3000"]
