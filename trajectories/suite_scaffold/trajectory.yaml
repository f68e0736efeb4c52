format: 1
description: Amendments to a real project, with its own suite as the regression tests.
runtime: $RUNTIME
setup: $SETUP
suite:
  # At grading, the checkpoint's own files take the place of these.
  files: $FILES
  published_as: $NAMES
# For an amendment of your own, add a checkpoint here. For the Nth, write:
#   checkpoint_N.md          what is wanted
#   tests/checkpoint_N/      the test files that it adds or changes, by their paths in starter/
#   solutions/checkpoint_N/  the other files that the reference adds or changes
checkpoints:
  - title: Clean up
    changes_behaviour: false
