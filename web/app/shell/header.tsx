import { signal } from "@preact/signals";
import { catalog, findByName, nameOfProgram } from "phasewalk";
import type { JSX } from "preact";
import { ClassroomButton } from "../classroom/entry.tsx";
import { OfflineButton } from "../offline/index.tsx";
import { choice, reward, setProgram, setReward, view } from "../state/index.ts";
import { Button, formatCount, isDark, Select } from "../ui/index.ts";
import { Share } from "./share.tsx";

const isSharing = signal(false);

function ProgramPicker(): JSX.Element {
  const { benchmark = "", program, target, minsize } = choice.value;
  const bundled = findByName(catalog.benchmarks, benchmark);
  const options = catalog.benchmarks.map(({ name, file, instructions }) => ({
    value: name,
    label: `${file} (${formatCount(instructions)})`,
    group: "Bundled programs (instructions)",
  }));
  const own = bundled ? [] : [{ value: "", label: nameOfProgram(program) || benchmark }];
  return (
    <Select
      label="Program"
      value={bundled?.name ?? ""}
      options={[...own, ...options]}
      onChange={(name) => setProgram({ benchmark: name, target, minsize })}
    />
  );
}

export function Header(): JSX.Element {
  return (
    <header class="header">
      <h1>
        <img src="./icon.svg" alt="" width="24" height="24" />
        Phasewalk
      </h1>
      <div class="header-choices">
        <ProgramPicker />
        <Button
          icon="edit"
          title="Edit the source, or bring your own C, C++ or IR"
          onClick={() => {
            view.value = "source";
          }}
        >
          Your code
        </Button>
        <Select
          label="Reward"
          value={reward.value.name}
          options={catalog.rewards.map(({ name, cost, unit }) => ({
            value: name,
            label: name,
            group: `${cost} (${unit})`,
          }))}
          onChange={setReward}
        />
      </div>
      <div class="row">
        <ClassroomButton />
        <Button
          icon="link"
          onClick={() => {
            isSharing.value = true;
          }}
        >
          Share
        </Button>
        <OfflineButton />
        <Button
          icon={isDark.value ? "sun" : "moon"}
          label={isDark.value ? "Use light colours" : "Use dark colours"}
          onClick={() => {
            isDark.value = !isDark.value;
          }}
        />
      </div>
      {isSharing.value && (
        <Share
          onClose={() => {
            isSharing.value = false;
          }}
        />
      )}
    </header>
  );
}
