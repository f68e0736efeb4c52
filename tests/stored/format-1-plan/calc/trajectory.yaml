
format: 1
name: calc
entry_file: calc.py
checkpoints:
  - title: Add
  - title: Multiply
    removes: [notes.txt]
