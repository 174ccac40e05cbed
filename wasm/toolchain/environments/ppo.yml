# What the benchmark's row for PPO needs. It is large, so no test installs it.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12.15
  - gymnasium=1.2.3
  - numpy=2.5.4
  - pytorch=2.13.0=cpu*
  - stable-baselines3=2.7.1
