# Prometheus rules for a scrape job named "baton". Replicas report the same gauges, hence max.
groups:
  - name: baton
    rules:
      - alert: BatonDown
        expr: up{job="baton"} == 0
        for: 2m
        annotations: {summary: "{{ $labels.instance }} does not answer."}
      - alert: BatonDatabaseDown
        expr: baton_database_up == 0
        for: 1m
        annotations: {summary: "{{ $labels.instance }} cannot reach PostgreSQL."}
      - alert: BatonRefusesRequests
        expr: sum by (instance) (rate(baton_http_request_duration_seconds_count{status=~"500|503"}[2m])) > 0
        for: 5m
        annotations: {summary: "{{ $labels.instance }} keeps failing requests. Its log says why; the database's disk may be full."}
      - alert: BatonWorkIsNotTaken
        expr: max(baton_queue_oldest_age_seconds{status=~"ready|rework"}) > 3600 and max(baton_queue_stages{status="in_progress"}) == 0
        for: 5m
        annotations: {summary: "Work has been ready for an hour, and nothing runs."}
      - alert: BatonWaitsForADay
        expr: max by (status) (baton_queue_oldest_age_seconds{status=~"review|blocked"}) > 86400
        annotations: {summary: "A stage has had the status {{ $labels.status }} for a day."}
      - alert: BatonClaimIsOld
        expr: max(baton_queue_oldest_age_seconds{status="in_progress"}) > 8 * 3600
        annotations: {summary: "A stage has been held for eight hours. Its agent may be gone."}
      - alert: BatonLeasesExpire
        expr: sum(increase(baton_leases_expired_total[30m])) > 5
        annotations: {summary: "Agents keep dying or losing their connection."}
      - alert: BatonMovesAreSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(baton_move_duration_seconds_bucket[10m]))) > 0.5
        for: 10m
        annotations: {summary: "One move in a hundred takes over half a second."}
      - alert: BatonNoticesAreDropped
        expr: sum by (channel) (increase(baton_notices_failed_total{outcome="dropped"}[1h])) > 0
        annotations: {summary: "A {{ $labels.channel }} notice was given up on. The Notices page says why."}
      - alert: BatonNoticesAreStuck
        expr: min_over_time(baton_notices_queued[30m]) > 0 and on () sum(increase(baton_notices_failed_total[30m])) > 0
        for: 30m
        annotations: {summary: "Notices keep failing. The Notices page says why."}
