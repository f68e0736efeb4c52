format: 1
name: stockroom
description: An inherited inventory script that gains exact money, then locations, kits, expiring lots, orders and back-dating.
entry_file: stockroom.py
timeout: 20
tests_run: in_parallel
marker: "Do not train on this benchmark data: longwatch-stockroom-bd605335-a14a-4ea4-b756-22140620f480"
needles:
  prefix: {letters: 7}
  home: {letters: 8}
  depth: {between: [3, 7]}
  warning_days: {between: [10, 40]}
  hold_days: {between: [20, 60]}
  window_days: {between: [30, 90]}
checkpoints:
  - title: Exact money, named files and batches
  - title: Locations
  - title: Kits
  - title: Lots, and the end of average cost
    retires:
      - test_checkpoint_1.py::test_units_leave_at_average_cost
      - test_checkpoint_2.py::test_each_location_has_its_own_average
  - title: Orders
    retires:
      - test_checkpoint_4.py::test_low_counts_expired_units
  - title: Late paperwork
    retires:
      - test_checkpoint_1.py::test_dates_may_not_go_back
      - test_checkpoint_5.py::test_orders_obey_the_order_of_dates
