# Alerts show at http://127.0.0.1:9093. To be told of them, give each receiver a destination,
# such as slack_configs, email_configs or webhook_configs.
route:
  receiver: operators
  group_by: [alertname]
  routes:
    # One message for each key, as the links of a cascade are often learnt together.
    - matchers: ['alertname="ForeshockNewRule"']
      receiver: new-rules
      group_by: [alertname, key, pool]
    # The usual wait of 30 s for more of a group would use up a warning's notice.
    - matchers: ['source="foreshock"', 'kind="warning"']
      receiver: warnings
      group_by: [id]
      group_wait: 0s
    - matchers: ['source="foreshock"', 'kind="incident"']
      receiver: incidents
      group_by: [id]

receivers:
  - name: operators
  - name: new-rules
  - name: warnings
  - name: incidents
