// One pair of passes, in both orders.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { DiffView } from "../../diff/diff-view.tsx";
import { insertSteps, type State } from "../../state/index.ts";
import { Await, Button, Delta, formatCount, Section, Table, useAsync } from "../../ui/index.ts";

function Step({ state }: { state: State }): JSX.Element {
  const change = state.cost - (state.parent as State).cost;
  return (
    <>
      <code>{state.actions.at(-1)}</code> {state.changed ? <Delta change={change} /> : <span class="muted">no-op</span>}
    </>
  );
}

export function Orders({ from, first, second }: { from: State; first: string; second: string }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const { session } = from;
  const both = useAsync(
    async (stop) => {
      const forward = await session.stateAfter([...from.actions, first, second], stop);
      const backward = await session.stateAfter([...from.actions, second, first], stop);
      const isSame = forward.fingerprint === backward.fingerprint;
      const code = isSame ? undefined : { before: await session.ir(forward), after: await session.ir(backward) };
      return { ends: first === second ? [forward] : [forward, backward], code };
    },
    [from, first, second],
  );
  useLayoutEffect(() => host.current?.querySelector("table")?.scrollIntoView({ block: "nearest" }), [both]);
  const label = `From ${first} first to ${second} first`;
  return (
    <div class="orders" ref={host}>
      <Section title={first === second ? `${first} twice` : `${first} and ${second}, in both orders`}>
        <Await result={both}>
          {({ ends, code }) => (
            <>
              <Table
                label="Both orders"
                rows={ends}
                columns={[
                  { title: "First", cell: (end) => <Step state={end.parent as State} /> },
                  { title: "Then", cell: (end) => <Step state={end} /> },
                  { title: `Result, in ${session.reward.unit}`, numeric: true, cell: (end) => formatCount(end.cost) },
                  {
                    title: "Your sequence",
                    numeric: true,
                    cell: (end) => <Button onClick={() => insertSteps(end.actions.slice(-2))}>Add these</Button>,
                  },
                ]}
              />
              {ends.length > 1 && <p class="hint">{code ? `${label}:` : "Both orders give the same code."}</p>}
              {code && (
                <div class="orders-diff">
                  <DiffView label={label} language="ir" {...code} />
                </div>
              )}
            </>
          )}
        </Await>
      </Section>
    </div>
  );
}
