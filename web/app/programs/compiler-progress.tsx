import "./programs.css";
import type { JSX } from "preact";
import { compilerDownload } from "../state/index.ts";

export function CompilerProgress(): JSX.Element | null {
  const share = compilerDownload.value;
  if (share === undefined) return null;
  return (
    <label class="compiler-progress">
      Loading clang and the linker, once
      <progress value={share} />
    </label>
  );
}
