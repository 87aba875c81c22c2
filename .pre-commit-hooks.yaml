- id: weir-check
  name: weir check
  description: Judges the staged schemas and contracts. It needs weir on PATH.
  entry: weir check --staged
  language: system
  pass_filenames: false
  # pre-commit would skip a commit that only removes files.
  always_run: true
  stages: [pre-commit, pre-merge-commit]
