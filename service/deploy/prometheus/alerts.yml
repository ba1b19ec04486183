groups:
  - name: ccgserve
    rules:
      - alert: ParserDown
        # A service that is found by DNS leaves the targets when it stops, so it has no `up` to be 0.
        expr: (up{job="ccgserve"} or 0 * last_over_time(up{job="ccgserve"}[1h])) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
          description: Read the last line of its log.

      - alert: ParserNotReady
        expr: ccg_ready == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has not been ready for five minutes."
          description: Look for "compiling" or "replacing" in its log.

      - alert: ParserFailsRequests
        expr: >-
          sum by (instance) (rate(ccg_rejections_total{reason=~"internal_error|deadline_exceeded"}[5m]))
          / sum by (instance) (rate(ccg_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails over 1% of requests, by errors or deadlines."
          description: Look for tracebacks in its log, or for a queue that is longer than clients' deadlines.

      - alert: ParserOverloaded
        expr: >-
          sum by (instance) (rate(ccg_requests_total{code="429"}[5m]))
          / sum by (instance) (rate(ccg_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses over 5% of requests."
          description: Add cores or replicas.

      - alert: ParserSlow
        expr: >-
          histogram_quantile(0.99, sum by (instance, le) (rate(ccg_request_duration_seconds_bucket[5m]))) > 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes over ten seconds for 1% of requests."
          description: Check the sizes of requests, and the queue's limit.

      - alert: ParserProcessesDying
        expr: sum by (instance) (increase(ccg_process_restarts_total[15m])) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps replacing its processes."
          description: The log gives the cause. Signal 9 is often a memory limit.

      - alert: ParserGaveUpOnSentences
        expr: sum by (instance) (increase(ccg_sentences_total{status="error"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} answered a sentence with the status error."
          description: This is a bug to report. The log gives the request's id.

      - alert: ParserFindsFewParses
        expr: >-
          sum by (instance) (rate(ccg_sentences_total{status=~"fragments|too_long"}[15m]))
          / sum by (instance) (rate(ccg_sentences_total[15m])) > 0.25
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.instance }} has no full parse for over a quarter of sentences."
          description: The input may not be English prose.
