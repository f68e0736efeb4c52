format: 1
name: roombook
description: An HTTP service that books meeting rooms, then learns series, combined rooms, holds and a waiting list, displacement and history.
entry_file: roombook.py
timeout: 20
tests_run: in_parallel
marker: "Do not train on this benchmark data: longwatch-roombook-70a99a58-1218-4eb5-8ddc-5471ae73509c"
needles:
  brand: {letters: 7}
  longest: {between: [300, 600]}
  most: {between: [20, 40]}
  turnaround: {between: [60, 120]}
  hold: {between: [10, 25]}
  notice: {between: [60, 120]}
checkpoints:
  - title: Rooms and bookings
  - title: Series and exceptions
  - title: Combined rooms and turnaround
  - title: A clock, holds and a waiting list
  - title: Higher priority displaces
    retires:
      - test_checkpoint_1.py::test_priority_does_not_win_a_room
      - test_checkpoint_4.py::test_priority_does_not_jump_the_list
  - title: Versions, history and restarts
