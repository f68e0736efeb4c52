"""What the languages that are read through tree-sitter share."""
