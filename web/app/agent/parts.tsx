// What the editor's view and the scoreboard have in common.
import "./agent.css";
import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Setting } from "../state/index.ts";
import { Button, Select } from "../ui/index.ts";
import { chooseFile, fileName, fileNames } from "./files.ts";
import { type AgentRun, stop } from "./runs.ts";

const statuses = { running: "Running…", finished: "Finished.", stopped: "Stopped.", failed: "Failed." };

interface RunControlsProps {
  run: AgentRun | undefined;
  seconds: Setting;
  onRun: () => void;
}

export function RunControls({ run, seconds, onRun }: RunControlsProps): JSX.Element {
  const id = useId();
  const isRunning = run?.status === "running";
  return (
    <>
      <Button once kind="primary" icon={isRunning ? "stop" : "play"} onClick={isRunning ? stop : onRun}>
        {isRunning ? "Stop" : "Run"}
      </Button>
      <Select label="Agent" value={fileName.value} options={fileNames.value} onChange={chooseFile} />
      <span class="inline-field">
        <label for={id}>Seconds</label>
        <input
          id={id}
          class="agent-seconds"
          type="text"
          inputMode="decimal"
          value={seconds.value}
          onInput={(event) => {
            seconds.value = event.currentTarget.value;
          }}
        />
      </span>
    </>
  );
}

export function RunStatus({ run }: { run: AgentRun | undefined }): JSX.Element {
  return (
    <span class="row hint spacer" role="status" data-testid="agent-status">
      {run?.status === "running" && <span class="spinner" />}
      {run && statuses[run.status]}
    </span>
  );
}

/** It follows the latest line, unless the user has scrolled up. */
export function Console({ lines, hint }: { lines: AgentRun["lines"]; hint?: string | undefined }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines.at(-1)]);
  const onScroll = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    isAtEnd.current = currentTarget.scrollTop + currentTarget.clientHeight > currentTarget.scrollHeight - 8;
  };
  return (
    <div
      class="agent-console"
      role="log"
      aria-label="Console"
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it.
      tabIndex={0}
      ref={box}
      onScroll={onScroll}
    >
      {lines.length === 0 && hint && <p class="hint">{hint}</p>}
      {lines.map(({ id, level, text }) => (
        <pre key={id} class={`agent-${level}`}>
          {text}
        </pre>
      ))}
    </div>
  );
}
