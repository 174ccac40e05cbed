// The one button that searches with `auto`, and makes what it finds the sequence.
import type { JSX } from "preact";
import { beatOz, changeSetting, optionText, rules, searching, session, view } from "../state/index.ts";
import { Button, formatCount } from "../ui/index.ts";

function start(): void {
  changeSetting("algorithm", undefined);
  view.value = "search";
  void beatOz();
}

export function BeatOz(): JSX.Element | null {
  if (!rules.value.searches) return null;
  const { isRunning, progress } = searching.run.value ?? {};
  const seconds = Number(optionText("auto", "seconds"));
  const offer = seconds > 0 ? `a ${formatCount(seconds)}-second search` : "an automatic search";
  const sofar = progress?.best ? `best so far: ${formatCount(progress.best.cost)}` : "starting…";
  return (
    <div class="beat">
      <Button
        once
        kind="primary"
        icon={isRunning ? "stop" : "spark"}
        disabled={!session.value}
        onClick={isRunning ? searching.stop : start}
      >
        {isRunning ? "Stop" : "Beat -Oz"}
      </Button>
      <span class="hint">{isRunning ? sofar : offer}</span>
    </div>
  );
}
