format: 1
trajectories: [calc]
arms:
  - {name: current, agent: reference}
  - {name: candidate, agent: spam}
control: current
bars:
  - {metric: strict_pass_rate, at_least: 80%}
