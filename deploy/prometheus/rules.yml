# docs/operations.md says what to do about each alert. The label `source: foreshock` keeps these
# alerts out of a worker that mines Alertmanager's.
groups:
  - name: foreshock
    rules:
      - alert: ForeshockDown
        # A stopped container leaves service discovery, so `up == 0` would miss it.
        expr: absent(foreshock_ready == 1)
        for: 5m
        labels: {severity: critical, source: foreshock}
        annotations:
          summary: No Foreshock worker is ready.

      - alert: ForeshockWorkerDown
        expr: foreshock_ready == 0 or up{job="foreshock"} == 0
        for: 10m
        labels: {severity: warning, source: foreshock}
        annotations:
          summary: "The worker {{ $labels.instance }} does not answer, or is not ready."

      - alert: ForeshockLagging
        # A large backlog that is shrinking needs nobody.
        expr: |
          sum by (job, topic) (foreshock_consumer_lag) > 10000
          and sum by (job, topic) (deriv(foreshock_consumer_lag[10m])) >= 0
        for: 10m
        labels: {severity: warning, source: foreshock}
        annotations:
          summary: "Foreshock is {{ $value | humanize }} messages behind on {{ $labels.topic }}, and not catching up."

      - alert: ForeshockSlowUpdates
        expr: |
          histogram_quantile(0.99, sum by (job, instance, le) (rate(foreshock_update_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning, source: foreshock}
        annotations:
          summary: "Tree updates on {{ $labels.instance }} take over a second."

      - alert: ForeshockRejecting
        expr: sum by (job, reason) (increase(foreshock_rejected_total[15m])) > 0
        labels: {severity: warning, source: foreshock}
        annotations:
          summary: "Foreshock is rejecting input: {{ $labels.reason }}."

      - alert: ForeshockInputLost
        # The first reset comes as a worker starts, perhaps before its first scrape.
        expr: |
          increase(foreshock_offset_resets_total[1h]) > 0
          or (foreshock_offset_resets_total > 0 unless foreshock_offset_resets_total offset 1h)
        labels: {severity: critical, source: foreshock}
        annotations:
          summary: Kafka deleted input before Foreshock had read it.

      - alert: ForeshockTreesAtBudget
        expr: sum by (job) (foreshock_shortened_trees) > 0
        for: 30m
        labels: {severity: info, source: foreshock}
        annotations:
          summary: "Trees that max-episodes holds below max-length: {{ $value }}."

      - alert: ForeshockNewRules
        expr: sum by (job) (increase(foreshock_findings_total{kind="rule", change="new"}[15m])) > 0
        labels: {severity: info, source: foreshock}
        annotations:
          summary: Foreshock has learnt new rules in the last 15 minutes.

      - alert: ForeshockForwarderDown
        expr: absent(foreshock_forwarder_ready == 1)
        for: 5m
        labels: {severity: warning, source: foreshock}
        annotations:
          summary: No forwarder is turning new rules into alerts.

      - alert: ForeshockAlertsWaiting
        expr: foreshock_alerts_queued > 0
        for: 30m
        labels: {severity: warning, source: foreshock}
        annotations:
          summary: "New rules that are waiting to become alerts: {{ $value }}."
