format: 1
name: tariff
description: A rule language that prices orders, then learns definitions, static types, stacked rules, unknowns, imports and dates.
entry_file: tariff.py
timeout: 20
tests_run: in_parallel
marker: "Do not train on this benchmark data: longwatch-tariff-a045ac5e-684b-47d5-8992-7718e048db3a"
needles:
  charge: {letters: 7}
  comment: {one_of: ["#", "%", "~"]}
  priority: {between: [20, 90]}
  unknown: {letters: 9}
  override: {letters: 10}
checkpoints:
  - title: Rules and exact expressions
  - title: Named values, functions and lists
  - title: A static check
  - title: Every matching rule applies
    retires:
      - test_checkpoint_1.py::test_first_matching_rule_wins
      - test_checkpoint_1.py::test_later_rules_are_not_evaluated
  - title: Missing data is unknown
    retires:
      - test_checkpoint_1.py::test_missing_field
      - test_checkpoint_2.py::test_missing_field_of_an_item
  - title: Imports, overrides and dates
