telemetry:
  enabled: false

# Each run fills the machine's cores with sandboxes by itself.
concurrency:
  runs:
    max_concurrent_runs: 4

# A run that a crash left unfinished would hold back its night's leaderboard.
run_monitoring:
  enabled: true
  max_runtime_seconds: 43200

# Progress and errors are in the event log. Raw output stays on the terminal.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
