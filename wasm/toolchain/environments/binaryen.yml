# Apart from Emscripten, whose package pins a Binaryen too old for the flags it passes.
channels: [conda-forge, nodefaults]
dependencies:
  - binaryen=121
