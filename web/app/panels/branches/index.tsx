// Every sequence tried on this program, as a tree. A run of steps with no fork in it is one node.
import "./branches.css";
import type { JSX } from "preact";
import { branches, sequence, session, setSequence, startsWith } from "../../state/index.ts";
import { Empty, formatCount, Panel, plural, Section, useAsync } from "../../ui/index.ts";

const mostNamesShown = 12;

function Branch({ path, from }: { path: string[]; from: number }): JSX.Element {
  const open = session.value;
  const cost = useAsync((stop) => open?.stateAfter(path, stop), [open, path.join()]);
  const own = path.slice(from);
  const yours = sequence.value;
  const isCurrent = yours.length > from && startsWith(path, yours);
  const rest = own.length > mostNamesShown ? `, and ${plural(own.length - mostNamesShown, "more step")}` : "";
  return (
    <button type="button" class="branch" aria-current={isCurrent} onClick={() => setSequence(path)}>
      <span class="mono">
        {own.slice(0, mostNamesShown).join(" → ")}
        {rest}
      </span>{" "}
      {isCurrent && <span class="badge">you are here</span>}{" "}
      <b>{cost.value ? formatCount(cost.value.cost) : cost.status === "failed" ? "fails" : "…"}</b>
    </button>
  );
}

/** `paths` agree in their first `depth` steps, and none continues another. */
function Forks({ paths, depth }: { paths: string[][]; depth: number }): JSX.Element {
  return (
    <ul class="forks">
      {[...new Set(paths.map((path) => path[depth]))].map((name) => {
        const family = paths.filter((path) => path[depth] === name);
        const first = family[0] as string[];
        const fork = first.findIndex((step, index) => family.some((path) => path[index] !== step));
        return (
          <li key={name}>
            <Branch path={fork < 0 ? first : first.slice(0, fork)} from={depth} />
            {fork >= 0 && <Forks paths={family} depth={fork} />}
          </li>
        );
      })}
    </ul>
  );
}

export default function BranchesPanel(): JSX.Element {
  const open = session.value;
  if (!open || branches.value.length === 0) {
    return <Empty title="Nothing tried yet">Each sequence that you try on this program stays here, as a branch.</Empty>;
  }
  return (
    <Panel>
      <Section
        title="What you have tried"
        hint={`Each branch ends with its ${open.reward.unit}. Click one to go back to it.`}
      >
        <div>
          <p>
            Start <b>{formatCount(open.start.cost)}</b>
          </p>
          <Forks paths={branches.value} depth={0} />
        </div>
      </Section>
    </Panel>
  );
}
