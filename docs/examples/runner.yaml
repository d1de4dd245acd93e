# The runner's config. docs/runner.md lists every key.
roots: [~/repos]
worker: {backend: codex}
reviewer: {backend: claude}
checks:
  test: [make, test]
