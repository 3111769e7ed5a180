global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [rules.yaml]
scrape_configs:
  - job_name: kitchenscale
    static_configs:
      - targets: ["orchestrator:9151", "type:9152", "unit:9153", "quantity:9154", "web:9155"]
        labels: {namespace: compose}  # the rules and the dashboard tell installs apart by it
