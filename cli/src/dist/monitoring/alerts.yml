# Alerts for a Flotilla cluster that Prometheus scrapes as one job. docs/monitoring.md says what to do about each.
groups:
  - name: flotilla
    rules:
      - alert: FlotillaNodeDown
        expr: up{job="flotilla"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: FlotillaNodeNotReady
        expr: flotilla_node_ready == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready."

      - alert: FlotillaNodeUnreachable
        expr: flotilla_reachable_nodes < flotilla_cluster_nodes
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not reach every node."

      - alert: FlotillaLeaderlessPartitions
        expr: min by (job) (flotilla_leaderless_partitions) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Some partitions have no leader."

      - alert: FlotillaUnderMinInSync
        expr: sum by (job) (flotilla_under_min_in_sync_partitions) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Some partitions refuse writes at acks=all."

      - alert: FlotillaUnderReplicated
        expr: sum by (job) (flotilla_under_replicated_partitions) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Some partitions have a replica out of sync."

      - alert: FlotillaUnstableReplication
        expr: sum by (job) (rate(flotilla_in_sync_shrinks_total[5m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "Followers keep falling out of sync."

      - alert: FlotillaDamagedReplicas
        expr: flotilla_damaged_replicas > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has replicas that are not repaired."

      - alert: FlotillaRepairs
        # A node may repair before its first scrape, and increase() misses a series that starts above zero.
        expr: |
          increase(flotilla_repairs_total[1h]) > 0
          or (flotilla_repairs_total > 0 unless flotilla_repairs_total offset 1h)
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.instance }} has repaired a replica."

      - alert: FlotillaDirectoryOffline
        expr: flotilla_directory_online == 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.directory }} on {{ $labels.instance }} has failed."

      - alert: FlotillaDiskFilling
        expr: flotilla_disk_free_bytes / flotilla_disk_size_bytes < 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.directory }} on {{ $labels.instance }} is over 90% full."

      - alert: FlotillaSlowSyncs
        expr: histogram_quantile(0.99, rate(flotilla_sync_latency_seconds_bucket[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Syncs in {{ $labels.directory }} on {{ $labels.instance }} are slow."

      - alert: FlotillaServerErrors
        expr: |
          sum by (job, instance) (
            rate(flotilla_errors_total{code=~"UNKNOWN_SERVER_ERROR|INTERNAL|KAFKA_STORAGE_ERROR|STORAGE_FAILURE"}[5m])
          ) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} fails requests through a fault of its own."

      - alert: FlotillaGroupLagging
        expr: max by (job, group, topic) (flotilla_group_lag_seconds) > 900
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Group {{ $labels.group }} is over 15 minutes behind in {{ $labels.topic }}."

      - alert: FlotillaGroupNearRetention
        expr: max by (job, group, topic) (flotilla_group_lag_retention_ratio) >= 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Retention will soon delete records of {{ $labels.topic }} that group {{ $labels.group }} has not read."

      - alert: FlotillaGroupLostRecords
        expr: sum by (job, group, topic) (flotilla_group_deleted_unread_records) > 0
        labels: {severity: critical}
        annotations:
          summary: "Records of {{ $labels.topic }} were deleted before group {{ $labels.group }} read them."

      - alert: FlotillaGroupLagUnknown
        expr: flotilla_group_lag_unknown_partitions > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot tell how far behind some groups are."

      - alert: FlotillaStaleFigures
        expr: flotilla_sample_age_seconds > 90
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot measure its {{ $labels.source }}."
