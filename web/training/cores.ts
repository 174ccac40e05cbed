// Native cores that many training programs share. A core is a cache, so a program is opened again where need be.
import type { Program } from "phasewalk";
import { NativeCore } from "../../tests/support/native.ts";
import { isUnmet } from "../engine/protocol/calls.ts";

export class SharedCore {
  #core = new NativeCore();

  /** Gives nothing if the call failed. */
  async call<Result>(method: string, request: object, program: Program): Promise<Result | undefined> {
    try {
      return await this.#core.call(method, request, program.id);
    } catch (error) {
      if (isUnmet(error, "program")) return this.#core.open(program).then(() => this.call(method, request, program));
      // A pass may have taken the process down.
      this.#core.close();
      this.#core = new NativeCore();
      return undefined;
    }
  }

  close(): void {
    this.#core.close();
  }
}
