# For baton run. The worker writes fit.m, which may look like the one beside this file.
planner: {backend: codex}
worker: {backend: codex}
reviewer: {backend: codex}
builds:
  figure:
    command: [octave-cli, --norc, fit.m]
    if_exists: fit.m
    outputs: [figure.pdf]
