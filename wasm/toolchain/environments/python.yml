# What builds, tests and checks the Python package, and the files written for Python.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12.15
  - gymnasium=1.2.3
  - numpy=2.5.4
  - networkx=3.7
  - pip=26.2.1
  - setuptools=84.0.0
  - ruff=0.16.9
  - mypy=1.20.0
