// The two buttons that find a good sequence, and make it the user's: Suggest asks the policy, and Beat -Oz searches.
import type { SearchOptions } from "phasewalk";
import type { JSX } from "preact";
import {
  beatOz,
  changeSetting,
  optionText,
  rules,
  searching,
  session,
  suggest,
  wouldTurnToBytes,
} from "../state/index.ts";
import { Button, formatCount } from "../ui/index.ts";
import { showView } from "../ui/show-view.ts";

const longerSeconds = 30;

function start(options?: SearchOptions): void {
  changeSetting("algorithm", undefined);
  showView("search");
  void beatOz(options);
}

function askPolicy(): void {
  changeSetting("algorithm", "suggest");
  showView("search");
  void suggest();
}

export function BeatOz(): JSX.Element | null {
  if (!rules.value.searches) return null;
  const { isRunning, progress, result, options } = searching.run.value ?? {};
  const seconds = Number(optionText("auto", "seconds"));
  const offer = seconds > 0 ? `a ${formatCount(seconds)}-second search` : "an automatic search";
  const sofar = progress?.best ? `best so far: ${formatCount(progress.best.cost)}` : "starting…";
  return (
    <div class="beat">
      <Button
        once
        title="Take the sequence that a trained policy expects to suit this program"
        disabled={!session.value || isRunning}
        onClick={askPolicy}
      >
        Suggest
      </Button>
      <span class="hint">no search</span>
      <Button
        once
        kind="primary"
        icon={isRunning ? "stop" : "spark"}
        disabled={!session.value}
        onClick={isRunning ? searching.stop : () => start()}
      >
        {isRunning ? "Stop" : "Beat -Oz"}
      </Button>
      {result && options?.algorithm === "auto" ? (
        <button
          type="button"
          class="link-button hint"
          onClick={() => start({ seconds: longerSeconds, seed: Number(options.seed ?? 0) + 1 })}
        >
          Keep going for {longerSeconds} seconds
        </button>
      ) : (
        <span class="hint">{isRunning ? sofar : offer + (wouldTurnToBytes.value ? " for fewer bytes" : "")}</span>
      )}
    </div>
  );
}
