import { signal } from "@preact/signals";
import { catalog, findByName, nameOfProgram } from "phasewalk";
import type { JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { ClassroomButton } from "../classroom/entry.tsx";
import { OfflineButton, OfflineParts, UpdateButton } from "../offline/index.tsx";
import { TargetChooser } from "../programs/target-chooser.tsx";
import { choice, keptPrograms, openBundled, openKey, openProgram, rules } from "../state/index.ts";
import { Button, formatCount, isDark, Select } from "../ui/index.ts";
import { followMedia } from "../ui/media.ts";
import { showView } from "../ui/show-view.ts";
import { Share } from "./share.tsx";

const isNarrow = followMedia("(max-width: 899px)");
const isSharing = signal(false);
/** Of Your programs, the menu has the latest. */
const mostOffered = 8;
const wholeList = "*";

function ProgramPicker({ hideLabel }: { hideLabel: boolean }): JSX.Element {
  const { benchmark = "", program } = choice.value;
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
    else void openBundled(chosen);
  }
  return (
    <Select
      label="Program"
      hideLabel={hideLabel}
      value={value}
      options={[...unlisted, ...own, ...all, ...options]}
      onChange={onChange}
    />
  );
}

/** One row. What is seldom used is in the menu, and so is what a phone has no room for or a lesson no use. */
export function Header(): JSX.Element {
  const menuId = useId();
  const menu = useRef<HTMLDivElement>(null);
  const isLesson = !!rules.value.views;
  const programControls = (
    <>
      <TargetChooser />
      <Button icon="edit" title="Edit the source, or bring your own C, C++ or IR" onClick={() => showView("source")}>
        Your code
      </Button>
    </>
  );
  const share = (
    <Button icon="link" onClick={() => (isSharing.value = true)}>
      Share
    </Button>
  );
  // The target's dialog is inside the menu, and would be hidden with it.
  const closeMenu = ({ target }: MouseEvent): void => {
    if ((target as Element).closest(".menu > .button")) menu.current?.hidePopover();
  };
  return (
    <header class="header">
      <h1>
        <img src="./icon.svg" alt="" width="24" height="24" />
        <span class={isNarrow.value && !isLesson ? "visually-hidden" : undefined}>Phasewalk</span>
      </h1>
      {!isLesson && <ProgramPicker hideLabel={isNarrow.value} />}
      {!isLesson && !isNarrow.value && programControls}
      <div class="row">
        <UpdateButton />
        <ClassroomButton />
        {!isNarrow.value && share}
        <Button icon="more" label="More" popovertarget={menuId} />
      </div>
      {/* biome-ignore lint/a11y: The clicks come from the buttons inside, which the keyboard reaches. */}
      <div id={menuId} ref={menu} class="menu" popover="auto" onClick={closeMenu}>
        {isLesson && <ProgramPicker hideLabel={false} />}
        {(isLesson || isNarrow.value) && programControls}
        {isNarrow.value && share}
        <OfflineButton />
        <Button icon={isDark.value ? "sun" : "moon"} onClick={() => (isDark.value = !isDark.value)}>
          {isDark.value ? "Use light colours" : "Use dark colours"}
        </Button>
      </div>
      <OfflineParts />
      {isSharing.value && <Share onClose={() => (isSharing.value = false)} />}
    </header>
  );
}
