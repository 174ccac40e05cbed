# What tests and checks the Python environment, and the files written for Python.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12.15
  - gymnasium=1.2.3
  - numpy=2.5.4
  - networkx=3.7
  - ruff=0.16.9
  - mypy=1.20.0
