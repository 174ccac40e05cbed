// The whole module in the selected state.
import type { JSX } from "preact";
import { CodeView } from "../../ui/code-view.tsx";
import { Await, Panel, useShown } from "../../ui/index.ts";

export default function IrPanel(): JSX.Element {
  const ir = useShown((state) => state.session.ir(state));
  return (
    <Panel fill>
      <Await result={ir}>{(text) => <CodeView label="IR" language="ir" text={text} />}</Await>
    </Panel>
  );
}
