planner: {backend: command, command: [sh, agent.sh]}
worker: {backend: command, command: [sh, agent.sh]}
reviewer: {backend: command, command: [sh, agent.sh]}
builds:
  count: {command: [sh, -c, 'grep -c . copy.csv > count.txt'], outputs: [count.txt]}
