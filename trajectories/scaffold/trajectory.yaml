format: 1
description: A command that counts words. Put your own task in its place.
entry_file: wordcount.py
marker: "Do not train on this benchmark data: MARKER_ID"
needles:
  label: {letters: 7}
  shortest: {between: [3, 9]}
checkpoints:
  - title: Count words
  - title: The commonest words
  - title: Short words no longer count
    retires: [test_checkpoint_1.py::test_a_short_word_counts]
