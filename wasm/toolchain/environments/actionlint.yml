# Checks the GitHub workflows. It gives their scripts to ShellCheck.
channels: [conda-forge, nodefaults]
dependencies:
  - actionlint=1.7.12
  - shellcheck=0.11.0
