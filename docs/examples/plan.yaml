# Two scripted arms, so it needs no key. The candidate breaks the kill rule, and the run exits 1.
format: 1
name: example
trajectories: [vendor-test]
trials: 1
arms:
  - {name: current, agent: reference}
  - {name: candidate, agent: spam}
control: current
budget: {turns: 72}
bars:
  - {metric: strict_pass_rate, at_least: 80%, arms: [current, candidate]}
kill_if:
  - {metric: strict_pass_rate, below: control, margin: 2%, confidently: true}
