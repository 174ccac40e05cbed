# Emscripten brings its own clang, Node and Python.
channels: [conda-forge, nodefaults]
dependencies:
  - emscripten=4.0.9
  - clang=21.1.8
