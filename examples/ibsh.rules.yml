# Prometheus alerts on the file that `ibsh watch -metrics FILE` writes.
groups:
  - name: ibsh
    rules:
      - alert: FabricNotRecorded
        expr: absent(ibsh_history_up) or ibsh_history_up == 0 or time() - ibsh_history_round_timestamp_seconds > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The fabric is not being recorded. See `journalctl -u ibsh-watch`.
      - alert: FabricHasNoMaster
        expr: ibsh_sm_masters != 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} subnet managers are master."
      - alert: FabricSwitchLost
        expr: ibsh_history_open_events{event="switch_lost"} > 0
        labels: {severity: critical}
        annotations:
          summary: A switch has gone. `ibsh history` names it.
      - alert: FabricLinkFell
        expr: increase(ibsh_history_events_total{event=~"link_flap|link_down"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "There was a {{ $labels.event }}. `ibsh history -since 30m` names the link."
      - alert: FabricLinkIsBad
        expr: ibsh_history_open_events{event=~"ber|errors|link_degraded"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} links have {{ $labels.event }}. `ibsh check` names them."
      - alert: FabricFinding
        expr: ibsh_findings{code=~"fan|supply|temperature|unresponsive|duplicate_lid|duplicate_guid"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "`ibsh check` finds {{ $labels.code }}."
