# docs/observability.md says what to do about each.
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

      - alert: HindbrainGeometryLost
        expr: sum by (instance) (rate(hindbrain_withheld_shots_total{job="hindbrain", reason="no_geometry"}[5m])) > 0
        labels:
          severity: critical
        annotations:
          summary: "Bots on {{ $labels.instance }} hold fire because geometry does not answer."

      - alert: HindbrainGeometryFlapping
        expr: increase(hindbrain_failovers_total{job="hindbrain"}[5m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} keeps losing geometry and getting it back."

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
