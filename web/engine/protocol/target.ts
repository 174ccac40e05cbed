// The machines that a program can be compiled for.

export type Target = "wasm32" | "x86-64";
