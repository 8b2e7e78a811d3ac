- id: brain-check
  name: brain check
  description: Refuse staged lines that break a blocking guard.
  entry: brain check --staged
  language: python
  pass_filenames: false
  always_run: true
