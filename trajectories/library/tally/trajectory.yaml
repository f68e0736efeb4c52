format: 1
name: tally
description: A command that splits shared expenses, then learns shares, currencies, statements, imports and corrections.
entry_file: tally.py
timeout: 20
tests_run: in_parallel
marker: "Do not train on this benchmark data: longwatch-tally-4d67112d-cc76-481f-baa6-dd5a8d73c8c3"
checkpoints:
  - title: Balances and settling up
  - title: Unequal shares and groups
  - title: Currencies
  - title: Statements, cut-off dates and JSON
  - title: Several files, CSV and date order
  - title: Corrections
