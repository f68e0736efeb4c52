- id: longwatch
  name: longwatch gate
  description: Refuse a commit that tangles a function or adds a large clone.
  entry: longwatch gate --staged
  language: python
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
