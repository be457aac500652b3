apiVersion: 1
providers:
  - name: Foreshock
    type: file
    options:
      path: /etc/grafana/dashboards
