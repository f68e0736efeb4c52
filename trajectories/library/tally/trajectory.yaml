format: 1
name: tally
description: A command that splits shared expenses, then learns shares, currencies, statements, imports and corrections.
entry_file: tally.py
timeout: 20
checkpoints:
  - title: Balances and settling up
  - title: Unequal shares and groups
  - title: Currencies
  - title: Statements, cut-off dates and JSON
  - title: Several files, CSV and date order
  - title: Corrections
