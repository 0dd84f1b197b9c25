# Each alert fires for the series that deserve it and no others, and is quiet at another time.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: HindbrainDown
    interval: 1m
    input_series:
      - series: up{job="hindbrain", instance="bad"}
        values: 1x9 0x20
      - series: up{job="hindbrain", instance="restarted"}
        values: 1x11 0 0 1x16
    alert_rule_test:
      - { alertname: HindbrainDown, eval_time: 11m, exp_alerts: [] }
      - alertname: HindbrainDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad, job: hindbrain }
            exp_annotations:
              summary: "bad cannot be scraped."

  - name: HindbrainAbsent
    interval: 1m
    input_series:
      - series: up{job="hindbrain", instance="gone"}
        values: 1x9 stale
    alert_rule_test:
      - { alertname: HindbrainAbsent, eval_time: 9m, exp_alerts: [] }
      - alertname: HindbrainAbsent
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, job: hindbrain }
            exp_annotations:
              summary: "Prometheus knows of no Hindbrain process."

  - name: HindbrainTicksMissed
    interval: 1m
    input_series:
      - series: hindbrain_tick_seconds_count{job="hindbrain", instance="bad", stage="total"}
        values: 0+1000x30
      - series: hindbrain_late_ticks_total{job="hindbrain", instance="bad"}
        values: 0+7x30
      - series: hindbrain_skipped_ticks_total{job="hindbrain", instance="bad"}
        values: 0+7x30
      - series: hindbrain_tick_seconds_count{job="hindbrain", instance="good", stage="total"}
        values: 0+1000x30
      - series: hindbrain_late_ticks_total{job="hindbrain", instance="good"}
        values: 0+4x30
      - series: hindbrain_skipped_ticks_total{job="hindbrain", instance="good"}
        values: 0+4x30
      - series: hindbrain_tick_seconds_count{job="hindbrain", instance="idle", stage="total"}
        values: 0+0x30
      - series: hindbrain_late_ticks_total{job="hindbrain", instance="idle"}
        values: 0+0x30
      - series: hindbrain_skipped_ticks_total{job="hindbrain", instance="idle"}
        values: 0+0x30
    alert_rule_test:
      - { alertname: HindbrainTicksMissed, eval_time: 4m, exp_alerts: [] }
      - alertname: HindbrainTicksMissed
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad }
            exp_annotations:
              summary: "bad is late for, or skips, over 1% of ticks."

  - name: HindbrainTicksSlow
    interval: 1m
    input_series:
      - series: hindbrain_tick_seconds_bucket{job="hindbrain", instance="bad", stage="total", le="0.0128"}
        values: 0+980x30
      - series: hindbrain_tick_seconds_bucket{job="hindbrain", instance="bad", stage="total", le="0.0256"}
        values: 0+980x30
      - series: hindbrain_tick_seconds_bucket{job="hindbrain", instance="bad", stage="total", le="0.0512"}
        values: 0+1000x30
      - series: hindbrain_tick_seconds_bucket{job="hindbrain", instance="bad", stage="total", le="+Inf"}
        values: 0+1000x30
      - series: hindbrain_tick_seconds_bucket{job="hindbrain", instance="good", stage="total", le="0.0128"}
        values: 0+995x30
      - series: hindbrain_tick_seconds_bucket{job="hindbrain", instance="good", stage="total", le="0.0256"}
        values: 0+995x30
      - series: hindbrain_tick_seconds_bucket{job="hindbrain", instance="good", stage="total", le="0.0512"}
        values: 0+1000x30
      - series: hindbrain_tick_seconds_bucket{job="hindbrain", instance="good", stage="total", le="+Inf"}
        values: 0+1000x30
    alert_rule_test:
      - { alertname: HindbrainTicksSlow, eval_time: 9m, exp_alerts: [] }
      - alertname: HindbrainTicksSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: "bad takes over 25 ms for 1% of ticks."

  - name: HindbrainGeometryLost
    interval: 15s
    input_series:
      - series: hindbrain_blind_ticks_total{job="hindbrain", instance="bad"}
        values: 0x39 300+300x40
      - series: hindbrain_blind_ticks_total{job="hindbrain", instance="one-failover"}
        values: 0x49 100x30
    alert_rule_test:
      - { alertname: HindbrainGeometryLost, eval_time: 11m, exp_alerts: [] }
      - alertname: HindbrainGeometryLost
        eval_time: 13m
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad, job: hindbrain }
            exp_annotations:
              summary: "Bots on bad are blind because geometry does not answer."

  - name: HindbrainNoReplica
    interval: 1m
    input_series:
      - series: hindbrain_replicas{job="hindbrain", instance="bad", role="world", service="brain"}
        values: 2x9 0x20
      - series: hindbrain_replicas{job="hindbrain", instance="bad", role="world", service="geometry"}
        values: 2x30
      - series: hindbrain_replicas{job="hindbrain", instance="never-found", role="brain", service="geometry"}
        values: _x10 0x20
      - series: hindbrain_replicas{job="hindbrain", instance="never-found", role="brain", service="brain"}
        values: 0x30
      - series: hindbrain_replicas{job="hindbrain", instance="dials-nobody", role="geometry", service="geometry"}
        values: 0x30
      - series: hindbrain_replicas{job="hindbrain", instance="all-in-one", role="all", service="brain"}
        values: 0x30
    alert_rule_test:
      - { alertname: HindbrainNoReplica, eval_time: 10m, exp_alerts: [] }
      - alertname: HindbrainNoReplica
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical, instance: bad, job: hindbrain, role: world, service: brain }
            exp_annotations:
              summary: "bad has no usable brain."
          - exp_labels: { severity: critical, instance: never-found, job: hindbrain, role: brain, service: geometry }
            exp_annotations:
              summary: "never-found has no usable geometry."

  - name: HindbrainNoStandby
    interval: 1m
    input_series:
      - series: hindbrain_replicas{job="hindbrain", instance="bad", service="brain"}
        values: 1x30
      - series: hindbrain_replicas{job="hindbrain", instance="bad", service="geometry"}
        values: 2x30
      - series: hindbrain_replicas{job="hindbrain", instance="dials-nobody", service="brain"}
        values: 0x30
    alert_rule_test:
      - { alertname: HindbrainNoStandby, eval_time: 14m, exp_alerts: [] }
      - alertname: HindbrainNoStandby
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, service: brain }
            exp_annotations:
              summary: "Matches have no second brain to fail over to."

  - name: HindbrainFlapping
    interval: 1m
    input_series:
      - series: hindbrain_failovers_total{job="hindbrain", instance="bad", service="brain"}
        values: 0+1x30
      - series: hindbrain_failovers_total{job="hindbrain", instance="one-restart", service="geometry"}
        values: 0x9 50x20
    alert_rule_test:
      - { alertname: HindbrainFlapping, eval_time: 12m, exp_alerts: [] }
      - alertname: HindbrainFlapping
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, job: hindbrain, service: brain }
            exp_annotations:
              summary: "Matches on bad keep losing brain."

  - name: HindbrainFull
    interval: 1m
    input_series:
      - series: hindbrain_refused_matches_total{job="hindbrain", instance="bad", role="brain", cause="full"}
        values: 0+1x30
      - series: hindbrain_load{job="hindbrain", instance="bad", role="brain"}
        values: 1x30
      - series: hindbrain_refused_matches_total{job="hindbrain", instance="old", role="world", cause="full"}
        values: 0+1x30
      - series: hindbrain_load{job="hindbrain", instance="old", role="world"}
        values: 1x30
      - series: hindbrain_load{job="hindbrain", instance="new", role="world"}
        values: 0.2x30
      - series: hindbrain_load{job="hindbrain", instance="upgraded", role="geometry"}
        values: 0.7x30
      - series: hindbrain_refused_matches_total{job="hindbrain", instance="upgraded", role="geometry", cause="draining"}
        values: 0+1x30
    alert_rule_test:
      - { alertname: HindbrainFull, eval_time: 5m, exp_alerts: [] }
      - alertname: HindbrainFull
        eval_time: 9m
        exp_alerts:
          - exp_labels: { severity: critical, role: brain }
            exp_annotations:
              summary: "Replicas of brain are full, and keep refusing matches."

  - name: HindbrainNearlyFull
    interval: 1m
    input_series:
      - series: hindbrain_load{job="hindbrain", instance="bad", role="brain"}
        values: 0.9x30
      - series: hindbrain_load{job="hindbrain", instance="leaving", role="brain"}
        values: 0x30
      - series: hindbrain_draining{job="hindbrain", instance="bad", role="brain"}
        values: 0x30
      - series: hindbrain_draining{job="hindbrain", instance="leaving", role="brain"}
        values: 1x30
      - series: hindbrain_load{job="hindbrain", instance="old", role="world"}
        values: 0.9x30
      - series: hindbrain_load{job="hindbrain", instance="new", role="world"}
        values: 0.1x30
    alert_rule_test:
      - { alertname: HindbrainNearlyFull, eval_time: 9m, exp_alerts: [] }
      - alertname: HindbrainNearlyFull
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, role: brain }
            exp_annotations:
              summary: "Replicas of brain are over 80% full."

  - name: HindbrainUnauthenticated
    interval: 1m
    input_series:
      - series: hindbrain_refused_matches_total{job="hindbrain", instance="bad", cause="unauthenticated"}
        values: 0+1x30
      - series: hindbrain_refused_matches_total{job="hindbrain", instance="one-mistake", cause="unauthenticated"}
        values: 0x9 3x20
    alert_rule_test:
      - { alertname: HindbrainUnauthenticated, eval_time: 9m, exp_alerts: [] }
      - alertname: HindbrainUnauthenticated
        eval_time: 13m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, job: hindbrain, cause: unauthenticated }
            exp_annotations:
              summary: "bad keeps refusing a client's credentials."

  - name: HindbrainBotsParked
    interval: 1m
    input_series:
      - series: hindbrain_parked_bots{job="hindbrain", instance="bad"}
        values: 0x9 1x9 0x10
      - series: hindbrain_parked_bots{job="hindbrain", instance="good"}
        values: 0x30
    alert_rule_test:
      - { alertname: HindbrainBotsParked, eval_time: 25m, exp_alerts: [] }
      - alertname: HindbrainBotsParked
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, job: hindbrain }
            exp_annotations:
              summary: "bad has parked bots whose minds kept failing."

  - name: HindbrainMindPanicked
    interval: 1m
    input_series:
      - series: hindbrain_panics_total{job="hindbrain", instance="bad"}
        values: 0x9 1x20
      - series: hindbrain_panics_total{job="hindbrain", instance="restarted"}
        values: 3x9 0x20
    alert_rule_test:
      - { alertname: HindbrainMindPanicked, eval_time: 25m, exp_alerts: [] }
      - alertname: HindbrainMindPanicked
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, job: hindbrain }
            exp_annotations:
              summary: "A bot's mind failed on bad and was reset."

  - name: HindbrainBotsStuck
    interval: 1m
    input_series:
      - series: hindbrain_stuck_bots{job="hindbrain", instance="bad"}
        values: 6x30
      - series: hindbrain_bots{job="hindbrain", instance="bad", state="roam"}
        values: 50x30
      - series: hindbrain_bots{job="hindbrain", instance="bad", state="engage"}
        values: 50x30
      - series: hindbrain_stuck_bots{job="hindbrain", instance="good"}
        values: 4x30
      - series: hindbrain_bots{job="hindbrain", instance="good", state="roam"}
        values: 50x30
      - series: hindbrain_bots{job="hindbrain", instance="good", state="engage"}
        values: 50x30
      - series: hindbrain_stuck_bots{job="hindbrain", instance="few-bots"}
        values: 1x30
      - series: hindbrain_bots{job="hindbrain", instance="few-bots", state="roam"}
        values: 2x30
      - series: hindbrain_bots{job="hindbrain", instance="few-bots", state="engage"}
        values: 2x30
    alert_rule_test:
      - { alertname: HindbrainBotsStuck, eval_time: 9m, exp_alerts: [] }
      - alertname: HindbrainBotsStuck
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: "Over 5% of the bots on bad are stuck."

  - name: HindbrainMessagesRefused
    interval: 1m
    input_series:
      - series: hindbrain_refused_messages_total{job="hindbrain", instance="bad"}
        values: 0+60x30
      - series: hindbrain_refused_messages_total{job="hindbrain", instance="good"}
        values: 0+1x30
    alert_rule_test:
      - { alertname: HindbrainMessagesRefused, eval_time: 9m, exp_alerts: [] }
      - alertname: HindbrainMessagesRefused
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, job: hindbrain }
            exp_annotations:
              summary: "A game keeps sending bad invalid messages."

  - name: HindbrainRecordingCut
    interval: 1m
    input_series:
      - series: hindbrain_recordings_cut_total{job="hindbrain", instance="bad"}
        values: 0x9 1x20
      - series: hindbrain_recordings_cut_total{job="hindbrain", instance="good"}
        values: 2x30
    alert_rule_test:
      - { alertname: HindbrainRecordingCut, eval_time: 25m, exp_alerts: [] }
      - alertname: HindbrainRecordingCut
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: info, instance: bad, job: hindbrain }
            exp_annotations:
              summary: "A recording on bad ended early."
