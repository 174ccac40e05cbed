import type { Target } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { OptionField } from "../../programs/option-field.tsx";
import { applyEdits, editedChoice, editOptions } from "../../state/index.ts";
import { Checkbox, Segmented } from "../../ui/index.ts";

export function Options({ hasSource, children }: { hasSource: boolean; children: ComponentChildren }): JSX.Element {
  const { target = "wasm32", minsize = false } = editedChoice.value;
  const choose = (changes: Parameters<typeof editOptions>[0]): void => {
    editOptions(changes);
    applyEdits();
  };
  return (
    <div class="source-options stack">
      <div class="row">
        {hasSource && (
          <Segmented<Target>
            label="Target"
            value={target}
            options={["wasm32", "x86-64"]}
            onChange={(target) => choose({ target })}
          />
        )}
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
        <OptionField name="cpu" label="Processor" placeholder={target === "wasm32" ? "generic" : "x86-64"} />
        <OptionField name="features" label="Features" placeholder={target === "wasm32" ? "+simd128" : "+avx2"} />
        <OptionField name="export" label="Export only" placeholder="main" />
        {children}
      </div>
    </div>
  );
}
