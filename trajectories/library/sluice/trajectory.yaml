format: 1
name: sluice
description: A typed data pipeline over CSV and JSON Lines that learns aggregates, graphs, time windows, lineage, quarantine and incremental runs.
entry_file: sluice.py
timeout: 20
tests_run: in_parallel
marker: "Do not train on this benchmark data: longwatch-sluice-544d8650-bfd3-4808-b524-e22f337bff67"
needles:
  null_word: {letters: 8}
  mean_scale: {between: [3, 8]}
  clash_suffix: {letters: 7}
  lateness: {between: [20, 90]}
  bad_limit: {between: [4, 12]}
  trace_column: {letters: 9}
  change_column: {letters: 10}
checkpoints:
  - title: Typed columns and a chain of steps
  - title: Groups and exact aggregates
  - title: From a chain to a graph
  - title: Time windows and late rows
  - title: Lineage and quarantine
    retires:
      - test_checkpoint_1.py::test_bad_value_stops_the_run
      - test_checkpoint_1.py::test_bad_row_stops_the_run
      - test_checkpoint_1.py::test_first_bad_record_is_reported_by_its_first_line
  - title: Incremental runs
