import type { ComponentChildren, JSX } from "preact";
import { OptionField } from "../../programs/option-field.tsx";
import { applyEdits, currentTarget, editedChoice, editOptions } from "../../state/index.ts";
import { Checkbox } from "../../ui/index.ts";
import { FlagsField } from "./flags-field.tsx";

export function Options({ hasSource, children }: { hasSource: boolean; children: ComponentChildren }): JSX.Element {
  const { minsize = false } = editedChoice.value;
  const { flags = [], cpuFlag } = currentTarget.value.row ?? {};
  const defaultCpu = flags.find((flag) => flag.startsWith(`${cpuFlag}=`))?.replace(/.*=/, "");
  const choose = (changes: Parameters<typeof editOptions>[0]): void => {
    editOptions(changes);
    applyEdits();
  };
  return (
    <div class="source-options stack">
      <FlagsField />
      <div class="row">
        <Checkbox
          label="Mark functions minsize, as -Oz does"
          checked={minsize}
          onChange={(checked) => choose({ minsize: checked || undefined })}
        />
      </div>
      <div class="fields">
        {hasSource && (
          <>
            <OptionField name="std" label="Standard (-std)" placeholder="gnu17, gnu++20" />
            <OptionField name="D" label="Macros (-D)" placeholder="N=100 NDEBUG" />
            <OptionField name="I" label="Include folders (-I)" placeholder="include" />
          </>
        )}
        <OptionField name="cpu" label="Processor" placeholder={defaultCpu ?? "generic"} />
        <OptionField name="features" label="Features" placeholder="+this -that" />
        <OptionField name="export" label="Export only" placeholder="main" />
        {children}
      </div>
    </div>
  );
}
