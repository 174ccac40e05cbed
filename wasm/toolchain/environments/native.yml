# The native build of core, the oracles (opt, llc, clang), TableGen and the C++ linters.
channels: [conda-forge, nodefaults]
dependencies:
  - llvmdev=19.1.7
  - llvm-tools=19.1.7
  - clang=19.1.7
  - clangxx=19.1.7
  - clang-format=19.1.7
  - clang-tools=19.1.7
  - cmake=4.4.4
  - ninja=1.13.2
  - doctest=2.5.2
