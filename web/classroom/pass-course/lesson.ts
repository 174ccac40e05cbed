// What the lessons on passes have in common. Each is an assignment, written here as code because it holds code.
import { assignmentVersion } from "../documents.ts";

interface PassLesson {
  title: string;
  /** The student's file is NAME.pass.js. */
  name: string;
  /** The lesson's own program, as IR without a target. */
  ir: string;
  /** The bundled programs on which the pass is judged too. */
  programs: string[];
  before?: string[];
  rival?: string;
  reward?: string;
  instructions: string[];
  start: string;
  goals: object[];
  hints: string[];
  solution: string;
  answers?: Record<string, string>;
  explanation: string[];
}

const withoutFirstBreak = (code: string): string => code.replace(/^\n/, "");

export function passLesson({
  name,
  ir,
  programs,
  before,
  rival,
  start,
  solution,
  answers,
  ...rest
}: PassLesson): object {
  return {
    phasewalk: "assignment",
    version: assignmentVersion,
    ...rest,
    program: { files: [{ name: "example.ll", text: `target triple = "wasm32-unknown-wasip1"\n${ir}` }] },
    pass: {
      name,
      start: withoutFirstBreak(start),
      before,
      rival,
      programs: programs.map((benchmark) => ({ benchmark })),
    },
    solution: { passes: [], answers, code: withoutFirstBreak(solution) },
  };
}
