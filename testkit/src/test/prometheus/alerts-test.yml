# For `promtool test rules`. Each alert is silent at first, and then fires for the troubled series alone.
rule_files:
  - ../../../../cli/src/dist/monitoring/alerts.yml
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="flotilla",instance="n1"}', values: 0x40}
      - {series: 'up{job="flotilla",instance="n2"}', values: 1x40}
    alert_rule_test:
      - {alertname: FlotillaNodeDown, eval_time: 0m}
      - alertname: FlotillaNodeDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, severity: critical}
            exp_annotations: {summary: "n1 does not answer."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_node_ready{job="flotilla",instance="n1"}', values: 0x40}
      - {series: 'flotilla_node_ready{job="flotilla",instance="n2"}', values: 1x40}
    alert_rule_test:
      - {alertname: FlotillaNodeNotReady, eval_time: 0m}
      - alertname: FlotillaNodeNotReady
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, severity: warning}
            exp_annotations: {summary: "n1 is not ready."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_reachable_nodes{job="flotilla",instance="n1"}', values: 2x40}
      - {series: 'flotilla_reachable_nodes{job="flotilla",instance="n2"}', values: 3x40}
      - {series: 'flotilla_cluster_nodes{job="flotilla",instance="n1"}', values: 3x40}
      - {series: 'flotilla_cluster_nodes{job="flotilla",instance="n2"}', values: 3x40}
    alert_rule_test:
      - {alertname: FlotillaNodeUnreachable, eval_time: 0m}
      - alertname: FlotillaNodeUnreachable
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, severity: warning}
            exp_annotations: {summary: "n1 does not reach every node."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_leaderless_partitions{job="flotilla",instance="n1"}', values: 4x40}
      - {series: 'flotilla_leaderless_partitions{job="flotilla",instance="n2"}', values: 4x40}
      - {series: 'flotilla_leaderless_partitions{job="other",instance="cut-off"}', values: 9x40}
      - {series: 'flotilla_leaderless_partitions{job="other",instance="n2"}', values: 0x40}
    alert_rule_test:
      - {alertname: FlotillaLeaderlessPartitions, eval_time: 0m}
      - alertname: FlotillaLeaderlessPartitions
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, severity: critical}
            exp_annotations: {summary: "Some partitions have no leader."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_under_min_in_sync_partitions{job="flotilla",instance="n1"}', values: 1x40}
      - {series: 'flotilla_under_min_in_sync_partitions{job="flotilla",instance="n2"}', values: 0x40}
    alert_rule_test:
      - {alertname: FlotillaUnderMinInSync, eval_time: 0m}
      - alertname: FlotillaUnderMinInSync
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, severity: critical}
            exp_annotations: {summary: "Some partitions refuse writes at acks=all."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_under_replicated_partitions{job="flotilla",instance="n1"}', values: 1x40}
      - {series: 'flotilla_under_replicated_partitions{job="flotilla",instance="n2"}', values: 0x40}
    alert_rule_test:
      - {alertname: FlotillaUnderReplicated, eval_time: 0m}
      - alertname: FlotillaUnderReplicated
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, severity: warning}
            exp_annotations: {summary: "Some partitions have a replica out of sync."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_in_sync_shrinks_total{job="flotilla",instance="n1"}', values: 0+1x40}
      - {series: 'flotilla_in_sync_shrinks_total{job="flotilla",instance="n2"}', values: 0x40}
      - {series: 'flotilla_in_sync_shrinks_total{job="restarted-once",instance="n1"}', values: 0x20 500x20}
    alert_rule_test:
      - {alertname: FlotillaUnstableReplication, eval_time: 0m}
      - alertname: FlotillaUnstableReplication
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, severity: warning}
            exp_annotations: {summary: "Followers keep falling out of sync."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_damaged_replicas{job="flotilla",instance="n1"}', values: 1x40}
      - {series: 'flotilla_damaged_replicas{job="flotilla",instance="n2"}', values: 0x40}
    alert_rule_test:
      - {alertname: FlotillaDamagedReplicas, eval_time: 0m}
      - alertname: FlotillaDamagedReplicas
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, severity: critical}
            exp_annotations: {summary: "n1 has replicas that are not repaired."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_repairs_total{job="flotilla",instance="n1"}', values: 0x75 1x25}
      - {series: 'flotilla_repairs_total{job="flotilla",instance="n2"}', values: 1x100}
      - {series: 'flotilla_repairs_total{job="flotilla",instance="n3"}', values: _x75 4x25}
    alert_rule_test:
      - {alertname: FlotillaRepairs, eval_time: 70m}
      - alertname: FlotillaRepairs
        eval_time: 90m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, severity: info}
            exp_annotations: {summary: "n1 has repaired a replica."}
          - exp_labels: {job: flotilla, instance: n3, severity: info}
            exp_annotations: {summary: "n3 has repaired a replica."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_directory_online{job="flotilla",instance="n1",directory="/data"}', values: 1x5 0x35}
      - {series: 'flotilla_directory_online{job="flotilla",instance="n2",directory="/data"}', values: 1x40}
    alert_rule_test:
      - {alertname: FlotillaDirectoryOffline, eval_time: 0m}
      - alertname: FlotillaDirectoryOffline
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, directory: /data, severity: critical}
            exp_annotations: {summary: "/data on n1 has failed."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_disk_free_bytes{job="flotilla",instance="n1",directory="/data"}', values: 9x40}
      - {series: 'flotilla_disk_free_bytes{job="flotilla",instance="n2",directory="/data"}', values: 11x40}
      - {series: 'flotilla_disk_size_bytes{job="flotilla",instance="n1",directory="/data"}', values: 100x40}
      - {series: 'flotilla_disk_size_bytes{job="flotilla",instance="n2",directory="/data"}', values: 100x40}
    alert_rule_test:
      - {alertname: FlotillaDiskFilling, eval_time: 0m}
      - alertname: FlotillaDiskFilling
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, directory: /data, severity: warning}
            exp_annotations: {summary: "/data on n1 is over 90% full."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_sync_latency_seconds_bucket{job="flotilla",instance="n1",directory="/data",le="0.5"}', values: 0+90x40}
      - {series: 'flotilla_sync_latency_seconds_bucket{job="flotilla",instance="n2",directory="/data",le="0.5"}', values: 0+100x40}
      - {series: 'flotilla_sync_latency_seconds_bucket{job="flotilla",instance="n1",directory="/data",le="1.0"}', values: 0+100x40}
      - {series: 'flotilla_sync_latency_seconds_bucket{job="flotilla",instance="n2",directory="/data",le="1.0"}', values: 0+100x40}
      - {series: 'flotilla_sync_latency_seconds_bucket{job="flotilla",instance="n1",directory="/data",le="+Inf"}', values: 0+100x40}
      - {series: 'flotilla_sync_latency_seconds_bucket{job="flotilla",instance="n2",directory="/data",le="+Inf"}', values: 0+100x40}
    alert_rule_test:
      - {alertname: FlotillaSlowSyncs, eval_time: 0m}
      - alertname: FlotillaSlowSyncs
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, directory: /data, severity: warning}
            exp_annotations: {summary: "Syncs in /data on n1 are slow."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_errors_total{job="flotilla",instance="n1",code="KAFKA_STORAGE_ERROR"}', values: 0+1x40}
      - {series: 'flotilla_errors_total{job="flotilla",instance="n2",code="NOT_LEADER_OR_FOLLOWER"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: FlotillaServerErrors, eval_time: 0m}
      - alertname: FlotillaServerErrors
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, severity: warning}
            exp_annotations: {summary: "n1 fails requests through a fault of its own."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_group_lag_seconds{job="flotilla",instance="n1",group="g",topic="t",partition="0"}', values: 901x40}
      - {series: 'flotilla_group_lag_seconds{job="flotilla",instance="n1",group="fine",topic="t",partition="0"}', values: 899x40}
    alert_rule_test:
      - {alertname: FlotillaGroupLagging, eval_time: 0m}
      - alertname: FlotillaGroupLagging
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, group: g, topic: t, severity: warning}
            exp_annotations: {summary: "Group g is over 15 minutes behind in t."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_group_lag_retention_ratio{job="flotilla",instance="n1",group="g",topic="t",partition="0"}', values: 0.95x40}
      - {series: 'flotilla_group_lag_retention_ratio{job="flotilla",instance="n1",group="fine",topic="t",partition="0"}', values: 0.5x40}
      - {series: 'flotilla_partition_start_offset{job="flotilla",instance="n2",topic="t",partition="0"}', values: 0x40}
    alert_rule_test:
      - {alertname: FlotillaGroupNearRetention, eval_time: 0m}
      - alertname: FlotillaGroupNearRetention
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, group: g, topic: t, severity: warning}
            exp_annotations: {summary: "Retention will soon delete records of t that group g has not read."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_group_deleted_unread_records{job="flotilla",instance="n1",group="g",topic="t",partition="0"}', values: _x5 3x35}
    alert_rule_test:
      - {alertname: FlotillaGroupLostRecords, eval_time: 0m}
      - alertname: FlotillaGroupLostRecords
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, group: g, topic: t, severity: critical}
            exp_annotations: {summary: "Records of t were deleted before group g read them."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_group_lag_unknown_partitions{job="flotilla",instance="n1"}', values: 3x40}
      - {series: 'flotilla_group_lag_unknown_partitions{job="flotilla",instance="n2"}', values: 0x25 3x15}
    alert_rule_test:
      - {alertname: FlotillaGroupLagUnknown, eval_time: 0m}
      - alertname: FlotillaGroupLagUnknown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, severity: warning}
            exp_annotations: {summary: "n1 cannot tell how far behind some groups are."}

  - interval: 1m
    input_series:
      - {series: 'flotilla_sample_age_seconds{job="flotilla",instance="n1",source="lag"}', values: 91x40}
      - {series: 'flotilla_sample_age_seconds{job="flotilla",instance="n2",source="lag"}', values: 15x40}
    alert_rule_test:
      - {alertname: FlotillaStaleFigures, eval_time: 0m}
      - alertname: FlotillaStaleFigures
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: flotilla, instance: n1, source: lag, severity: warning}
            exp_annotations: {summary: "n1 cannot measure its lag."}
