apiVersion: 1
providers:
  - {name: kitchenscale, type: file, options: {path: /etc/dashboards}}
