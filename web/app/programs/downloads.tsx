// The large downloads that begin when something first needs them.
import "./programs.css";
import type { JSX } from "preact";
import { backEndDownloads, compilerDownload } from "../state/index.ts";

export function Downloads(): JSX.Element | null {
  const shares = Object.entries(backEndDownloads.value).map(([what, share]) => ({ what, share }));
  if (compilerDownload.value !== undefined)
    shares.push({ what: "clang and the linker", share: compilerDownload.value });
  if (shares.length === 0) return null;
  return (
    <div class="downloads">
      {shares.map(({ what, share }) => (
        <label key={what}>
          Loading {what}, once
          <progress value={share} />
        </label>
      ))}
    </div>
  );
}
