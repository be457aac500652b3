# promtool test rules deploy/prometheus/rules.test.yml
rule_files: [rules.yml]

tests:
  - name: a healthy stack raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="foreshock"}', values: 1x90}
      - {series: foreshock_ready, values: 1x90}
      - {series: foreshock_forwarder_ready, values: 1x90}
      - {series: foreshock_alerts_queued, values: 40x10 0x80}
      - {series: foreshock_consumer_lag, values: 0+10x90}
      - {series: foreshock_rejected_total, values: 0x90}
      - {series: 'foreshock_limits_reached_total{kind="history_cut"}', values: 0x90}
      - {series: 'foreshock_limits_reached_total{kind="shortened"}', values: 0+1x90}
      - {series: foreshock_offset_resets_total, values: 0x90}
      - {series: foreshock_shortened_trees, values: 0x90}
      - {series: foreshock_memory_pressure, values: 1x90}
      - {series: foreshock_topology_stale, values: 0x90}
      - {series: 'foreshock_warnings_total{state="hit"}', values: 0+7x90}
      - {series: 'foreshock_warnings_total{state="miss"}', values: 0+3x90}
      - {series: foreshock_claimed_hits_total, values: 0+8x90}
      - {series: 'foreshock_findings_total{kind="episode", change="new"}', values: 0+5x90}
      - {series: 'foreshock_findings_total{kind="rule", change="updated"}', values: 0+5x90}
      - {series: 'foreshock_update_seconds_bucket{le="0.1"}', values: 0+100x90}
      - {series: 'foreshock_update_seconds_bucket{le="+Inf"}', values: 0+100x90}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[90m])', eval_time: 90m, exp_samples: []}

  - name: services that vanish are down
    interval: 1m
    input_series:
      - {series: foreshock_ready, values: 1x5 stale}
      - {series: foreshock_forwarder_ready, values: 1x5 stale}
    alert_rule_test:
      - {alertname: ForeshockDown, eval_time: 9m, exp_alerts: []}
      - alertname: ForeshockDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, source: foreshock}
            exp_annotations: {summary: No Foreshock worker is ready.}
      - alertname: ForeshockForwarderDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, source: foreshock}
            exp_annotations: {summary: No forwarder is turning new rules into alerts.}

  - name: one bad worker among good ones is named
    interval: 1m
    input_series:
      - {series: 'foreshock_ready{job="foreshock", instance="a"}', values: 1x20}
      - {series: 'foreshock_ready{job="foreshock", instance="b"}', values: 0x20}
      - {series: 'up{job="foreshock", instance="c"}', values: 0x20}
    alert_rule_test:
      - {alertname: ForeshockDown, eval_time: 15m, exp_alerts: []}
      - alertname: ForeshockWorkerDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: foreshock, instance: b, severity: warning, source: foreshock}
            exp_annotations: {summary: "The worker b does not answer, or is not ready."}
          - exp_labels: {job: foreshock, instance: c, severity: warning, source: foreshock}
            exp_annotations: {summary: "The worker c does not answer, or is not ready."}

  - name: a silent worker is named in any job, and its neighbours are not
    interval: 1m
    input_series:
      - {series: 'foreshock_ready{job="pods", instance="a"}', values: 1x5 stale}
      - {series: 'up{job="pods", instance="a"}', values: 1x5 0x120}
      - {series: 'up{job="pods", instance="database"}', values: 1x5 0x120}
      - {series: 'foreshock_ready{job="pods", instance="removed"}', values: 1x5 stale}
      - {series: 'up{job="pods", instance="removed"}', values: 1x5 stale}
    alert_rule_test:
      - alertname: ForeshockWorkerDown
        eval_time: 2h
        exp_alerts:
          - exp_labels: {job: pods, instance: a, severity: warning, source: foreshock}
            exp_annotations: {summary: "The worker a does not answer, or is not ready."}

  - name: lag alerts unless it is shrinking
    interval: 1m
    input_series:
      - {series: 'foreshock_consumer_lag{topic="growing"}', values: 20000+1000x30}
      - {series: 'foreshock_consumer_lag{topic="shrinking"}', values: 900000-1000x30}
    alert_rule_test:
      - alertname: ForeshockLagging
        eval_time: 30m
        exp_alerts:
          - exp_labels: {topic: growing, severity: warning, source: foreshock}
            exp_annotations:
              summary: Foreshock is 50k messages behind on growing, and not catching up.

  - name: a slow tenth of updates alerts
    interval: 1m
    input_series:
      - {series: 'foreshock_update_seconds_bucket{instance="a", le="1"}', values: 0+90x20}
      - {series: 'foreshock_update_seconds_bucket{instance="a", le="5"}', values: 0+100x20}
      - {series: 'foreshock_update_seconds_bucket{instance="a", le="+Inf"}', values: 0+100x20}
    alert_rule_test:
      - alertname: ForeshockSlowUpdates
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning, source: foreshock}
            exp_annotations: {summary: Tree updates on a take over a second.}

  - name: one reject or one new rule alerts for a while
    interval: 1m
    input_series:
      - {series: 'foreshock_rejected_total{reason="no_time"}', values: 0x5 1x30}
      - {series: 'foreshock_findings_total{kind="rule", change="new"}', values: 0x5 1x30}
    alert_rule_test:
      - alertname: ForeshockRejecting
        eval_time: 7m
        exp_alerts:
          - exp_labels: {reason: no_time, severity: warning, source: foreshock}
            exp_annotations: {summary: "Foreshock is rejecting input: no_time."}
      - alertname: ForeshockNewRules
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: info, source: foreshock}
            exp_annotations: {summary: Foreshock has learnt new rules in the last 15 minutes.}
      - {alertname: ForeshockRejecting, eval_time: 25m, exp_alerts: []}
      - {alertname: ForeshockNewRules, eval_time: 25m, exp_alerts: []}

  - name: a reject or a new rule before the first scrape alerts
    interval: 1m
    input_series:
      - {series: 'foreshock_rejected_total{reason="no_time"}', values: 7x30}
      - {series: 'foreshock_findings_total{kind="rule", change="new"}', values: 3x30}
    alert_rule_test:
      - alertname: ForeshockRejecting
        eval_time: 2m
        exp_alerts:
          - exp_labels: {reason: no_time, severity: warning, source: foreshock}
            exp_annotations: {summary: "Foreshock is rejecting input: no_time."}
      - alertname: ForeshockNewRules
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: info, source: foreshock}
            exp_annotations: {summary: Foreshock has learnt new rules in the last 15 minutes.}
      - {alertname: ForeshockRejecting, eval_time: 16m, exp_alerts: []}
      - {alertname: ForeshockNewRules, eval_time: 16m, exp_alerts: []}

  - name: failed scrapes do not make old counts new
    interval: 1m
    input_series:
      - {series: foreshock_rejected_total, values: 1x70 stale _x3 1x90}
      - {series: foreshock_offset_resets_total, values: 1x70 stale _x3 1x90}
      - {series: 'foreshock_findings_total{kind="rule", change="new"}', values: 1x70 stale _x3 1x90}
      - {series: 'foreshock_limits_reached_total{kind="history_cut"}', values: 1x70 stale _x3 1x90}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname!~".*Down"}[90m])
        eval_time: 160m
        exp_samples: []

  - name: a cut history alerts for an hour, even from before the first scrape
    interval: 1m
    input_series:
      - {series: 'foreshock_limits_reached_total{job="a", kind="history_cut"}', values: 0x5 1x90}
      - {series: 'foreshock_limits_reached_total{job="b", kind="history_cut"}', values: 1x95}
    alert_rule_test:
      - alertname: ForeshockHistoryCut
        eval_time: 7m
        exp_alerts:
          - exp_labels: {job: a, severity: warning, source: foreshock}
            exp_annotations: &cut
              summary: A key has passed max-history, so its events are forgotten before the horizon.
          - exp_labels: {job: b, severity: warning, source: foreshock}
            exp_annotations: *cut
      - {alertname: ForeshockHistoryCut, eval_time: 70m, exp_alerts: []}

  - name: input lost before the first scrape alerts
    interval: 1m
    input_series:
      - {series: foreshock_offset_resets_total, values: 1x90}
    alert_rule_test:
      - alertname: ForeshockInputLost
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, source: foreshock}
            exp_annotations: {summary: "Kafka deleted input before Foreshock had read it, or a batch was too large to expand."}
      - {alertname: ForeshockInputLost, eval_time: 70m, exp_alerts: []}

  - name: shortened trees and waiting alerts are told once they last
    interval: 1m
    input_series:
      - {series: 'foreshock_shortened_trees{partition="0"}', values: 2x40}
      - {series: 'foreshock_shortened_trees{partition="1"}', values: 1x40}
      - {series: foreshock_alerts_queued, values: 12x40}
    alert_rule_test:
      - {alertname: ForeshockTreesAtBudget, eval_time: 20m, exp_alerts: []}
      - alertname: ForeshockTreesAtBudget
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: info, source: foreshock}
            exp_annotations: {summary: "Trees that max-episodes or max-memory holds below max-length: 3."}
      - alertname: ForeshockAlertsWaiting
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, source: foreshock}
            exp_annotations: {summary: "New rules that are waiting to become alerts: 12."}

  - name: warnings that keep failing are told of, and a few unlucky ones are not
    interval: 1m
    input_series:
      - {series: 'foreshock_warnings_total{job="many", state="hit"}', values: 0+1x90}
      - {series: 'foreshock_warnings_total{job="many", state="miss"}', values: 0+3x90}
      - {series: 'foreshock_claimed_hits_total{job="many"}', values: 0+3x90}
      - {series: 'foreshock_warnings_total{job="few", state="hit"}', values: 0x90}
      - {series: 'foreshock_warnings_total{job="few", state="miss"}', values: 0 3x89}
      - {series: 'foreshock_claimed_hits_total{job="few"}', values: 0 2x89}
    alert_rule_test:
      - alertname: ForeshockWarningsOverclaim
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: many, severity: warning, source: foreshock}
            exp_annotations:
              summary: Over the last day, the precision of warnings is 50% below their claim.

  - name: a worker that refuses keys, or has a bad topology file, is told of
    interval: 1m
    input_series:
      - {series: 'foreshock_memory_pressure{instance="a"}', values: 1x10}
      - {series: 'foreshock_memory_pressure{instance="b"}', values: 2x10}
      - {series: 'foreshock_topology_stale{instance="a"}', values: 1x10}
    alert_rule_test:
      - alertname: ForeshockShortOfMemory
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: b, severity: critical, source: foreshock}
            exp_annotations:
              summary: The worker b is near max-memory, and refuses new keys or has paused.
      - alertname: ForeshockTopologyStale
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, source: foreshock}
            exp_annotations:
              summary: The topology file cannot be read, so an earlier one is in use.
