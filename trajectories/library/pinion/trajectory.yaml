format: 1
name: pinion
description: A dependency resolver that learns a lock file, features, platforms, side-by-side versions and virtual packages.
entry_file: pinion.py
timeout: 20
tests_run: in_parallel
marker: "Do not train on this benchmark data: longwatch-pinion-ba35acae-ff42-4dca-a544-7e83cd0fe8f6"
needles:
  index_folder: {letters: 8}
  stuck_status: {between: [10, 60]}
  lock_format: {between: [2, 90]}
  project_label: {letters: 9}
  default_feature: {letters: 10}
  default_platform: {letters: 11}
checkpoints:
  - title: Versions, ranges and the preferred answer
  - title: A lock file, careful upgrades and why
  - title: Features
  - title: Platforms and install order
  - title: Series side by side
    retires:
      - test_checkpoint_1.py::test_two_majors_cannot_both_be_chosen
      - test_checkpoint_1.py::test_steps_back_to_share_a_major
      - test_checkpoint_3.py::test_feature_of_a_decided_package_counts_at_once
  - title: Virtual packages, conflicts and overrides
