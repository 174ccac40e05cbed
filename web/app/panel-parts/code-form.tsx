// Whether the code views show IR or assembly.
import type { JSX } from "preact";
import { type State, setting } from "../state/index.ts";
import { Segmented } from "../ui/index.ts";

export const codeForm = setting("code", "ir", ["ir", "asm"]);

export async function codeOf(state: State, form: "ir" | "asm"): Promise<string> {
  return form === "ir" ? state.session.ir(state) : String(await state.session.observe(state, "asm"));
}

export function CodeFormChoice(): JSX.Element {
  return (
    <Segmented
      label="Form of the code"
      value={codeForm.value}
      options={[
        { value: "ir", label: "IR" },
        { value: "asm", label: "Assembly" },
      ]}
      onChange={(form) => {
        codeForm.value = form;
      }}
    />
  );
}
