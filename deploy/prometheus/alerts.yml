# docs/operations.md says what to do about each. Targets need the labels job="hindbrain" and `role`.
groups:
  - name: hindbrain
    rules:
      - alert: HindbrainDown
        expr: up{job="hindbrain"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."

      - alert: HindbrainAbsent
        expr: absent(up{job="hindbrain"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Prometheus knows of no Hindbrain process."

      - alert: HindbrainTicksMissed
        expr: |
          (sum by (instance) (rate(hindbrain_late_ticks_total{job="hindbrain"}[5m]))
            + sum by (instance) (rate(hindbrain_skipped_ticks_total{job="hindbrain"}[5m])))
          / (sum by (instance) (rate(hindbrain_tick_seconds_count{job="hindbrain", stage="total"}[5m]))
            + sum by (instance) (rate(hindbrain_skipped_ticks_total{job="hindbrain"}[5m])))
          > 0.01
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} is late for, or skips, over 1% of ticks."

      - alert: HindbrainTicksSlow
        expr: |
          histogram_quantile(0.99,
            sum by (instance, le) (rate(hindbrain_tick_seconds_bucket{job="hindbrain", stage="total"}[5m]))
          ) > 0.025
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} takes over 25 ms for 1% of ticks."

      # A failover costs a few blind ticks, which must not wake anyone.
      - alert: HindbrainGeometryLost
        expr: rate(hindbrain_blind_ticks_total{job="hindbrain"}[1m]) > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Bots on {{ $labels.instance }} are blind because geometry does not answer."

      # Every process exports both series, at 0 for a service that it does not dial.
      - alert: HindbrainNoReplica
        expr: |
          hindbrain_replicas{job="hindbrain", role="world"} == 0
          or hindbrain_replicas{job="hindbrain", role="brain", service="geometry"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} has no usable {{ $labels.service }}."

      - alert: HindbrainNoStandby
        expr: min by (namespace, service) (hindbrain_replicas{job="hindbrain"} > 0) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Matches have no second {{ $labels.service }} to fail over to."

      - alert: HindbrainFlapping
        expr: increase(hindbrain_failovers_total{job="hindbrain"}[5m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Matches on {{ $labels.instance }} keep losing {{ $labels.service }}."

      # One full replica among empty ones refuses matches too, but their callers find room.
      - alert: HindbrainFull
        expr: |
          sum by (namespace, role) (rate(hindbrain_refused_matches_total{job="hindbrain", cause="full"}[2m])) > 0
          and min by (namespace, role) (hindbrain_load{job="hindbrain"}) > 0.5
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Replicas of {{ $labels.role }} are full, and keep refusing matches."

      - alert: HindbrainNearlyFull
        expr: |
          avg by (namespace, role) (
            hindbrain_load{job="hindbrain"} unless hindbrain_draining{job="hindbrain"} == 1
          ) > 0.8
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Replicas of {{ $labels.role }} are over 80% full."

      - alert: HindbrainUnauthenticated
        expr: rate(hindbrain_refused_matches_total{job="hindbrain", cause="unauthenticated"}[5m]) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} keeps refusing a client's credentials."

      - alert: HindbrainBotsParked
        expr: hindbrain_parked_bots{job="hindbrain"} > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has parked bots whose minds kept failing."

      - alert: HindbrainMindPanicked
        expr: increase(hindbrain_panics_total{job="hindbrain"}[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "A bot's mind failed on {{ $labels.instance }} and was reset."

      - alert: HindbrainBotsStuck
        expr: |
          sum by (instance) (avg_over_time(hindbrain_stuck_bots{job="hindbrain"}[5m]))
          / (sum by (instance) (avg_over_time(hindbrain_bots{job="hindbrain"}[5m])) >= 8)
          > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Over 5% of the bots on {{ $labels.instance }} are stuck."

      - alert: HindbrainMessagesRefused
        expr: rate(hindbrain_refused_messages_total{job="hindbrain"}[5m]) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "A game keeps sending {{ $labels.instance }} invalid messages."

      - alert: HindbrainRecordingCut
        expr: increase(hindbrain_recordings_cut_total{job="hindbrain"}[10m]) > 0
        labels:
          severity: info
        annotations:
          summary: "A recording on {{ $labels.instance }} ended early."
