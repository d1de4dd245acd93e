roots: [shop]
worker: {backend: command, command: [sh, worker.sh], outputs: ["*.csv"]}
reviewer: {backend: command, command: [sh, reviewer.sh]}
checks:
  test: [sh, test.sh]
land: true
# The only programs are the demo's own scripts.
sandbox: "off"
