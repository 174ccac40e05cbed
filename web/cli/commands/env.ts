// `phasewalk env`: environments for other languages, as a JSON line in and a JSON line out.
//
//   {"op": "make", "preset": "llvm-ic-v0"}    {"result": {"protocol": 1, "env": 0, …}}
//   {"op": "step", "actions": ["sroa"]}       {"error": {"kind": "input", "message": "There is no episode yet. …"}}
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import {
  type Action,
  type Environment,
  type EpisodeState,
  type MakeOptions,
  make,
  openDataset,
  PhasewalkError,
  type StepLists,
} from "phasewalk";
import { asPath, isPath } from "../arguments/program.ts";
import { toJson } from "../io/output.ts";
import { type Move, stepMany, WithTensor } from "../io/vector-step.ts";

const protocol = 1;

interface Request extends StepLists {
  /** Any value. It comes back with the reply. */
  id?: unknown;
  op: string;
  /** The first environment unless told. */
  env?: number;
  preset?: string;
  options?: MakeOptions;
  actions?: Action[] | string;
  names?: string[];
  name?: string;
  state?: EpisodeState;
  moves?: Move[];
  dataset?: string;
  sample?: number;
  seed?: number;
}

function need<Field extends keyof Request>(request: Request, field: Field): NonNullable<Request[Field]> {
  const value = request[field];
  if (value === undefined || value === null) throw new PhasewalkError(`'${request.op}' needs the field '${field}'.`);
  return value;
}

/** Here a benchmark may also be a file, as on the command line. */
function readOptions({ options = {} }: Pick<Request, "options">): MakeOptions {
  if (options.benchmark === undefined) return options;
  const name = String(options.benchmark);
  // The environment reads the file, since it knows the include folders that an earlier request gave.
  return { ...options, benchmark: isPath(name) ? pathToFileURL(asPath(name)).href : name };
}

class Session {
  readonly #environments = new Map<number, Environment>();
  #made = 0;
  hasEnded = false;

  readonly #operations: Record<string, (request: Request) => Promise<unknown>> = {
    make: async (request) => this.#add(await make(request.preset, readOptions(request))),
    fork: async (request) => this.#add(await this.#find(request).fork()),
    reset: async (request) => {
      const env = this.#find(request);
      return { observation: (await env.reset(readOptions(request))) ?? null, benchmark: env.benchmark };
    },
    step: async (request) => {
      const { observations, rewards } = request;
      const result = await this.#find(request).multistep(need(request, "actions"), { observations, rewards });
      return { ...result, observation: result.observation ?? null, reward: result.reward ?? null };
    },
    stepMany: (request) =>
      stepMany(
        need(request, "moves").map((move, env) => ({
          env: this.#find({ env }),
          move: typeof move === "object" ? readOptions({ options: move }) : move,
        })),
      ),
    programs: async (request) => {
      const { sample, seed } = request;
      const dataset = await openDataset(need(request, "dataset"));
      return dataset.programs && sample === undefined
        ? [...dataset]
        : dataset.sample(need(request, "sample"), { seed });
    },
    undo: async (request) => ({ observation: (await this.#find(request).undo()) ?? null }),
    observe: (request) => this.#find(request).observe(need(request, "names")),
    describe: (request) => this.#find(request).describeObservation(request.name),
    reward: (request) => this.#find(request).reward(need(request, "name")),
    export: (request) => this.#find(request).export(),
    state: (request) => this.#find(request).state(),
    apply: (request) => this.#find(request).apply(need(request, "state")),
    validate: (request) => this.#find(request).validate(request.state),
    close: async (request) => {
      await this.#find(request).close();
      this.#environments.delete(request.env ?? 0);
    },
    // For a client whose forked children hold the pipe open, so that closing it would end nothing.
    exit: async () => {
      this.hasEnded = true;
    },
  };

  /** Never rejects: a fault is a reply too, and the session goes on. */
  async answer(line: string): Promise<string | Uint8Array> {
    let id: unknown;
    try {
      const request: Request | null = JSON.parse(line);
      id = request?.id;
      const operation = request && Object.hasOwn(this.#operations, request.op) && this.#operations[request.op];
      if (!operation) {
        throw new PhasewalkError(
          `A request is an object whose 'op' is one of: ${Object.keys(this.#operations).join(", ")}.`,
        );
      }
      const result = (await operation(request)) ?? null;
      if (!(result instanceof WithTensor)) return `${toJson({ id, result })}\n`;
      const head = `${toJson({ id, result: result.fields, bytes: result.bytes.length })}\n`;
      return Buffer.concat([Buffer.from(head), result.bytes]);
    } catch (error) {
      const { kind = "input", message } = error as PhasewalkError;
      return `${toJson({ id, error: { kind, message } })}\n`;
    }
  }

  #add(env: Environment): object {
    this.#environments.set(this.#made, env);
    const { benchmark, actionSpace, observationSpace, rewardSpace } = env;
    return {
      protocol,
      env: this.#made++,
      benchmark,
      actionSpace,
      observationSpace,
      rewardSpace,
      notes: env.program.notes,
    };
  }

  #find({ env = 0 }: Pick<Request, "env">): Environment {
    const found = this.#environments.get(env);
    if (!found) throw new PhasewalkError(`There is no environment ${JSON.stringify(env)}. 'make' gives one.`);
    return found;
  }
}

async function serveEnvironments(): Promise<void> {
  const session = new Session();
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() !== "") process.stdout.write(await session.answer(line.trim()));
    if (session.hasEnded) break;
  }
  process.stdin.destroy();
}

export function addEnv(root: Command): void {
  root
    .command("env")
    .description("serve environments as JSON lines on standard input and output, for Python and other languages")
    .option("--python", "print phasewalk_gym.py, the Python package as one file")
    .action(async ({ python }: { python?: boolean }) => {
      if (python) process.stdout.write(readFileSync(new URL("phasewalk_gym.py", import.meta.url)));
      else await serveEnvironments();
    });
}
