// An algorithm's options, from its row in the catalog.
import type { OptionInfo } from "phasewalk";
import type { JSX } from "preact";
import { optionsOf, optionText, setOptionText } from "../state/index.ts";
import { Checkbox, capitalised, Field } from "../ui/index.ts";

/** Where the option's own name says too little. */
const labels: Record<string, string> = {
  topn: "Beam width",
  showTopn: "Results to list",
  validate: "Check the answer",
};

function labelOf(name: string): string {
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return labels[name] ?? capitalised(words);
}

function OptionField({ algorithm, option }: { algorithm: string; option: OptionInfo }): JSX.Element {
  const { name, kind, description } = option;
  const text = optionText(algorithm, name);
  if (kind === "flag") {
    return (
      <div class="field">
        <Checkbox
          label={labelOf(name)}
          checked={text ? text === "1" : option.default === true}
          onChange={(isOn) => setOptionText(algorithm, name, isOn === option.default ? "" : String(Number(isOn)))}
        />
        <p class="hint">{description}</p>
      </div>
    );
  }
  return (
    <Field
      label={labelOf(name)}
      value={text}
      placeholder={String(option.default ?? "")}
      hint={description}
      numeric={kind !== "text"}
      wide={kind === "text"}
      onChange={(typed) => setOptionText(algorithm, name, typed)}
    />
  );
}

/** The `main` options are in sight, and the rest are folded away. */
export function OptionsForm({ algorithm, main }: { algorithm: string; main: string[] }): JSX.Element {
  const fields = (areMain: boolean): JSX.Element => (
    <div class="fields">
      {optionsOf(algorithm)
        .filter(({ name }) => main.includes(name) === areMain)
        .map((option) => (
          <OptionField key={`${algorithm} ${option.name}`} algorithm={algorithm} option={option} />
        ))}
    </div>
  );
  return (
    <>
      {main.length > 0 && fields(true)}
      <details>
        <summary>{main.length > 0 ? "More options" : "Options"}</summary>
        {fields(false)}
      </details>
    </>
  );
}
