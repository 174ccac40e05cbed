// Running the open agent: once on the page's program, or in a contest. A run goes on while another view is open.
import { signal } from "@preact/signals";
import type { ProgramChoice } from "phasewalk";
import { type Problem, readSeconds } from "../../agent/play.ts";
import { type Contest, holdContest, type Row, type Score, score } from "../../agent/score.ts";
import { choice, messageOf, reward, type Session } from "../state/index.ts";
import { stemOf } from "../ui/index.ts";
import { keepEntry } from "./boards.ts";
import { code, fileName } from "./files.ts";
import { AgentError, type Listener, type Played, Player } from "./player.ts";
import { type Line, mostLines } from "./sandbox/protocol.ts";

export interface AgentRun {
  status: "running" | "finished" | "stopped" | "failed";
  /** What was run. */
  file: string;
  code: string;
  unit: string;
  /** The latest lines. `id` counts them all. */
  lines: (Line & { id: number })[];
  error?: { message: string; line: number | undefined };
}

export interface Trial extends AgentRun {
  session: Session;
  rewards: number[];
  score?: Score;
}

export interface ContestRun extends AgentRun {
  /** Undefined if the seconds cannot be read. */
  terms?: Contest;
  rows: Row[];
}

export const trial = signal<Trial | undefined>(undefined);
export const contest = signal<ContestRun | undefined>(undefined);

/** In a contest, how long past its time an agent may take to finish what it is doing. */
export const graceSeconds = 2;
const drawMilliseconds = 100;
let current: AbortController | undefined;

/** A failure is shown only under the file that failed. */
export function forOpenFile<Shown extends AgentRun>(run: Shown | undefined): Shown | undefined {
  return run?.error && run.file !== fileName.value ? undefined : run;
}

export function stop(): void {
  current?.abort();
}

interface Tools {
  stopped: AbortSignal;
  /** Starts the file in a new sandbox. */
  start(onReport?: Listener["onReport"]): Player;
}

/** `work` changes the run in place, and the page draws it a few times a second. One runs at a time. */
async function conduct<Own extends object>(
  shown: { value: (AgentRun & Own) | undefined },
  own: Own,
  work: (run: AgentRun & Own, tools: Tools) => Promise<void>,
): Promise<void> {
  stop();
  const controller = new AbortController();
  current = controller;
  const common: AgentRun = {
    status: "running",
    file: fileName.peek(),
    code: code.peek(),
    unit: reward.peek().unit,
    lines: [],
  };
  const run = { ...common, ...own };
  shown.value = run;
  let drawn = run;
  const draw = (): void => {
    run.lines = run.lines.slice(-mostLines);
    // A later run may have taken its place.
    if (shown.value === drawn) shown.value = drawn = { ...run };
  };
  const timer = setInterval(draw, drawMilliseconds);
  let lineCount = 0;
  const onLine = (line: Line): void => void run.lines.push({ ...line, id: lineCount++ });
  const { signal: stopped } = controller;
  try {
    await work(run, { stopped, start: (onReport) => new Player(run.code, { onLine, onReport }, stopped) });
  } catch (error) {
    const line = error instanceof AgentError ? error.line : undefined;
    if (!stopped.aborted) run.error = { message: messageOf(error), line };
  }
  run.status = run.error ? "failed" : stopped.aborted ? "stopped" : "finished";
  controller.abort();
  clearInterval(timer);
  draw();
}

/** The user's own program goes as its prepared module, so that the sandbox need not load clang too. */
function programFor({ program }: Session): ProgramChoice {
  if (!program.choice.program) return program.choice;
  return { ...program.choice, program: { name: `${stemOf(program.name)}.bc`, data: program.bitcode } };
}

export function runTrial(session: Session, seconds: string): Promise<void> {
  return conduct<Omit<Trial, keyof AgentRun>>(trial, { session, rewards: [] }, async (run, { start }) => {
    const problem = { program: programFor(session), reward: session.reward.name, seconds: readSeconds(seconds) };
    const player = start((report) => run.rewards.push(report.reward));
    if (!(await player.isAgent())) return;
    const answer = await player.play(problem);
    if (answer.steps || !answer.isCutShort) run.score = await score({ ...problem, program: session.choice }, answer);
    await player.finish();
  });
}

export function runContest(programs: string[], seconds: string): Promise<void> {
  const { target, minsize } = choice.peek();
  return conduct<Omit<ContestRun, keyof AgentRun>>(contest, { rows: [] }, async (run, { start, stopped }) => {
    const terms = { programs, options: { target, minsize }, reward: reward.peek().name, seconds: readSeconds(seconds) };
    run.terms = terms;
    let player: Player | undefined;
    async function playAgent(problem: Problem): Promise<Played> {
      if (!player || player.isClosed) player = start();
      if (!(await player.isAgent())) throw new Error(`${run.file} does not call runAgent, so it cannot be scored.`);
      const played = await player.play(problem, problem.seconds + graceSeconds);
      stopped.throwIfAborted();
      return { ...played, note: played.isCutShort ? "It ran out of time, and was stopped." : undefined };
    }
    function onRows(rows: Row[]): void {
      run.rows = rows;
      keepEntry({ terms, unit: run.unit, file: run.file, rows, time: Date.now() });
    }
    await holdContest(terms, playAgent, onRows, stopped);
    await player?.finish();
  });
}
