// The tabs, in two levels, and the open panel.
import type { ComponentChildren, JSX } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { groups, type PanelRow, panels } from "../panels/table.ts";
import { AllowRunning } from "../programs/allow-running.tsx";
import { LoadErrorText } from "../programs/load-error.tsx";
import { download, loadError, messageOf, retryLoading, rules, session, view } from "../state/index.ts";
import { Failure, Lazy, Loading, Panel } from "../ui/index.ts";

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
    if (row.standalone || session.value) return undefined;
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

export function Views(): JSX.Element {
  const offered = panels.filter(({ group }) => rules.value.searches || (group !== "Search" && group !== "Agent"));
  const open = offered.find(({ id }) => id === view.value.toLowerCase()) ?? (panels[0] as PanelRow);
  lastOpened.set(open.group, open.id);
  const groupTabs = groups.flatMap((group) => {
    const first = offered.find((row) => row.group === group)?.id;
    return first ? [{ title: group, opens: lastOpened.get(group) ?? first, isOpen: group === open.group }] : [];
  });
  const panelTabs = panels
    .filter((row) => row.group === open.group)
    .map((row) => ({ title: row.title, opens: row.id, isOpen: row === open }));
  return (
    <section class={open.wide ? "card views wide" : "card views"} aria-label="Views">
      <div class="view-tabs">
        <Tabs label="Kinds of view" class="group-tabs" tabs={groupTabs} />
        {panelTabs.length > 1 && <Tabs label={`${open.group} views`} class="panel-tabs" tabs={panelTabs} />}
      </div>
      <div id="view" class="view" role="tabpanel" aria-label={open.title}>
        <OpenPanel key={open.id} row={open} />
      </div>
    </section>
  );
}
