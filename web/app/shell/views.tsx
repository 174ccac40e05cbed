// The tabs of the groups and of their views, the modes of the open view, and the open panel.
import type { ComponentChildren, JSX } from "preact";
import { useErrorBoundary, useState } from "preact/hooks";
import { type PanelRow, panels } from "../panels/table.ts";
import { AllowRunning } from "../programs/allow-running.tsx";
import { LoadErrorText } from "../programs/load-error.tsx";
import { download, firstScreen, loadError, messageOf, retryLoading, rules, session, view } from "../state/index.ts";
import { Button, Failure, Lazy, Loading, Panel, Segmented } from "../ui/index.ts";

/** The panel that each group and each view was last left on, by the tab's title. */
const lastOpened = new Map<string, string>();

interface TabsProps {
  label: string;
  class: string;
  tabs: { title: string; opens: string; isOpen: boolean }[];
}

function Tabs({ label, tabs, class: className }: TabsProps): JSX.Element {
  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const to = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    const tab = [...((event.currentTarget as HTMLElement).parentElement?.children ?? [])].at(to) as HTMLElement;
    tab.focus();
    tab.click();
  };
  return (
    <div class={className} role="tablist" aria-label={label}>
      {tabs.map(({ title, opens, isOpen }, index) => (
        <button
          key={title}
          type="button"
          role="tab"
          aria-selected={isOpen}
          aria-controls="view"
          tabIndex={isOpen ? 0 : -1}
          onKeyDown={(event) => onKeyDown(event, index)}
          onClick={() => {
            view.value = opens;
          }}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

export function OpenPanel({ row }: { row: PanelRow }): ComponentChildren {
  const [crash, retry] = useErrorBoundary();
  function obstacle(): ComponentChildren {
    const problem = crash
      ? `This view failed: ${messageOf(crash)}`
      : !row.standalone && loadError.value && <LoadErrorText />;
    if (problem) {
      return (
        <Panel>
          <Failure error={problem} retry={crash ? retry : retryLoading} />
          <div class="row">
            <AllowRunning />
          </div>
        </Panel>
      );
    }
    if (row.standalone || session.value || (row.drawsFirstScreen && firstScreen.value)) return undefined;
    const share = download.value;
    const label = share === undefined ? "Loading the program…" : "Loading LLVM. It runs here, in your browser.";
    return <Loading label={label} share={share} />;
  }
  return (
    <Lazy load={row.load} instead={obstacle()}>
      {({ default: Content }) => <Content />}
    </Lazy>
  );
}

/** A tab for each distinct group or title among the rows. */
function tabsOf(rows: PanelRow[], level: "group" | "title", open: PanelRow): TabsProps["tabs"] {
  return [...new Set(rows.map((row) => row[level]))].map((title) => {
    const own = rows.filter((row) => row[level] === title);
    const { id } = own.find((row) => row.id === lastOpened.get(title)) ?? (own[0] as PanelRow);
    return { title, opens: id, isOpen: title === open[level] };
  });
}

export function Views(): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const offered = panels.filter((row) => rules.value.searches || !row.searches);
  const open = offered.find(({ id }) => id === view.value.toLowerCase()) ?? (panels[0] as PanelRow);
  lastOpened.set(open.group, open.id).set(open.title, open.id);
  // A lesson has a tab for each view that its text names, and no groups.
  const named = showsAll ? undefined : rules.value.views;
  const tabbed = offered.filter((row) => (named ? named.includes(row.id) || row === open : row.group === open.group));
  const modes = offered.filter(({ title }) => title === open.title);
  return (
    <section class={open.wide ? "card views wide" : "card views"} aria-label="Views">
      <div class="view-tabs">
        {!named && <Tabs label="Kinds of view" class="group-tabs" tabs={tabsOf(offered, "group", open)} />}
        <div class="panel-bar">
          <Tabs
            label={named ? "The lesson's views" : `${open.group} views`}
            class="panel-tabs"
            tabs={tabsOf(tabbed, "title", open)}
          />
          {named && (
            <Button kind="quiet" onClick={() => setShowsAll(true)}>
              All views
            </Button>
          )}
          <span class="spacer" />
          {modes.length > 1 && (
            <Segmented
              label={`What ${open.title} shows`}
              value={open.id}
              options={modes.map(({ id, mode = "" }) => ({ value: id, label: mode }))}
              onChange={(id) => (view.value = id)}
            />
          )}
        </div>
      </div>
      <div id="view" class="view" role="tabpanel" aria-label={open.mode ? `${open.title}: ${open.mode}` : open.title}>
        <OpenPanel key={open.id} row={open} />
      </div>
    </section>
  );
}
