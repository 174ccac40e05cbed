// Calling the core. Its methods are the rows of core/service/methods.def, and the build writes their types.
import { PhasewalkError } from "../base/errors.ts";
import type { Core, JobOutcome, Nothing, Refusal } from "./messages.generated.ts";

interface Methods extends Core {
  /** The instance answers this one itself, with the bytes of its WebAssembly memory. */
  memory(request: Nothing): { result: number };
}

export type MethodName = keyof Methods;
export type Request<Name extends MethodName> = Parameters<Methods[Name]>[0];
export type Result<Name extends MethodName> = Extract<ReturnType<Methods[Name]>, { result: unknown }>["result"];

/** What a worker lacks. The engine supplies it and calls again, so users never see one. */
export type Need = Extract<ReturnType<Core["catalog"]>, { need: unknown }>["need"];

export interface Call<Name extends MethodName = MethodName> {
  method: Name;
  request: Request<Name>;
  /** The id of the program, for the methods that work on one. */
  programId?: string | undefined;
}

export type Reply<Name extends MethodName = MethodName> =
  { result: Result<Name> } | { refusal: Refusal } | { need: Need };

/** Checks the request against its method, also where any call would do. */
export function callOf<Name extends MethodName>(method: Name, request: Request<Name>): Call<Name> {
  return { method, request };
}

/** The worker needs what only the caller can give: an episode's steps, a search that is started again, or another back end. */
export class UnmetNeed extends Error {
  readonly need: Need;

  constructor(need: Need) {
    super(`The worker lacks the ${need.kind}.`);
    this.need = need;
  }
}

export function isUnmet(error: unknown, kind: Need["kind"]): boolean {
  return error instanceof UnmetNeed && error.need.kind === kind;
}

/** Whether the reply asks for something that its slot can supply without the caller's help. */
export function needsSupply(reply: Reply): reply is { need: Extract<Need, { kind: "program" | "asset" | "host" }> } {
  return "need" in reply && ["program", "asset", "host"].includes(reply.need.kind);
}

function errorOf(reply: { refusal: Refusal } | { need: Need }): Error {
  if ("need" in reply) return new UnmetNeed(reply.need);
  const { message, kind, culprit } = reply.refusal;
  return new PhasewalkError(message, kind, culprit);
}

/** Returns a reply's result, or throws its error. */
export function resultOf<Answer>(reply: { result: Answer } | { refusal: Refusal } | { need: Need }): Answer {
  if ("result" in reply) return reply.result;
  throw errorOf(reply);
}

/** A job's reply, or the failure that took its place, as the coordinator of a search or of training takes it. */
export function jobOutcome(
  ticket: number,
  ended: { reply: Reply<"doJob" | "rollout"> } | { failure: Error },
): JobOutcome {
  const reply = "reply" in ended ? ended.reply : ended;
  if ("result" in reply) return { ticket, result: reply.result };
  const error = "failure" in reply ? reply.failure : errorOf(reply);
  return {
    ticket,
    failure: { message: error.message, culprit: error instanceof PhasewalkError ? error.culprit : undefined },
  };
}
