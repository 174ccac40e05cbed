# The native trainer that main.ts drives.
add_executable(inst2vec-trainer contexts.cpp flow.cpp neighbours.cpp skip_gram.cpp trainer.cpp)
link_core(inst2vec-trainer WebAssembly X86)
# Fused multiplication would make the model depend on the processor.
target_compile_options(inst2vec-trainer PRIVATE -O2 -ffp-contract=off)
