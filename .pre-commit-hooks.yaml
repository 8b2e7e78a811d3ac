- id: brain-check
  name: brain check
  description: Refuse staged lines that break a blocking guard.
  entry: brain check --staged
  language: python
  pass_filenames: false
  always_run: true
- id: brain-commit-msg
  name: brain check (commit message)
  description: Refuse a commit message that breaks a blocking guard.
  entry: brain check --commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
