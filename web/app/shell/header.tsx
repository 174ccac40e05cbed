import { signal } from "@preact/signals";
import { catalog, findByName, nameOfProgram } from "phasewalk";
import type { JSX } from "preact";
import { ClassroomButton } from "../classroom/entry.tsx";
import { OfflineButton } from "../offline/index.tsx";
import { TargetChooser } from "../programs/target-chooser.tsx";
import { choice, chooseReward, keptPrograms, openKey, openProgram, reward, setProgram } from "../state/index.ts";
import { Button, formatCount, isDark, Select } from "../ui/index.ts";
import { showView } from "../ui/show-view.ts";
import { Share } from "./share.tsx";

const isSharing = signal(false);
/** Of Your programs, the menu has the latest. */
const mostOffered = 8;
const wholeList = "*";

function ProgramPicker(): JSX.Element {
  const { benchmark = "", program, target, minsize } = choice.value;
  const bundled = findByName(catalog.benchmarks, benchmark);
  const options = catalog.benchmarks.map(({ name, file, instructions }) => ({
    value: name,
    label: `${file} (${formatCount(instructions)})`,
    group: "Bundled programs (instructions)",
  }));
  const kept = keptPrograms.value.filter(({ key }, index) => index < mostOffered || key === openKey.value);
  const own = kept.map(({ key, name }) => ({ value: key, label: name, group: "Your programs" }));
  const all = keptPrograms.value.length > 0 ? [{ value: wholeList, label: "See all…", group: "Your programs" }] : [];
  const value = bundled?.name ?? kept.find(({ key }) => key === openKey.value)?.key ?? "";
  const unlisted = value ? [] : [{ value, label: nameOfProgram(program) || benchmark }];
  function onChange(chosen: string): void {
    const stored = kept.find(({ key }) => key === chosen);
    if (stored) void openProgram(stored);
    else if (chosen === wholeList) showView("kept");
    else setProgram({ benchmark: chosen, target, minsize });
  }
  return (
    <Select label="Program" value={value} options={[...unlisted, ...own, ...all, ...options]} onChange={onChange} />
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
        <TargetChooser />
        <Button icon="edit" title="Edit the source, or bring your own C, C++ or IR" onClick={() => showView("source")}>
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
          onChange={chooseReward}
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
