// A student's pass beside LLVM's own, on each of the task's programs.
import { watchStep } from "phasewalk";
import type { JSX } from "preact";
import { type Assignment, rewardOf } from "../../../classroom/assignment.ts";
import type { CostRow } from "../../../classroom/pass-bench.ts";
import { choiceOf } from "../../../classroom/program.ts";
import { Printed } from "../../panel-parts/step-output.tsx";
import { type Column, formatCount, Section, Table, useAsync } from "../../ui/index.ts";

function column(title: string, key: "before" | "own" | "rival"): Column<CostRow> {
  return { title, numeric: true, cell: (row) => (row[key] === undefined ? "–" : formatCount(row[key])) };
}

function RivalOutput({
  assignment: { program, pass },
  step,
}: {
  assignment: Assignment;
  step: string;
}): JSX.Element | undefined {
  const { value } = useAsync(() => watchStep({ ...choiceOf(program), before: pass?.before, step }), [program, step]);
  return (
    value && (
      <details>
        <summary>
          What LLVM's <code>{step}</code> prints
        </summary>
        <Printed label={step} text={value.output} />
      </details>
    )
  );
}

export function Rival({ assignment, rows }: { assignment: Assignment; rows: CostRow[] }): JSX.Element | null {
  const rival = assignment.pass?.rival;
  if (rival?.startsWith("print")) return <RivalOutput assignment={assignment} step={rival} />;
  if (!rival && assignment.target === undefined) return null;
  const columns = [
    { title: "Program", cell: (row: CostRow) => row.program },
    column("Before", "before"),
    column("Yours", "own"),
  ];
  return (
    <Section
      title={rival ? `Yours beside LLVM's ${rival}` : "Your pass on each program"}
      hint={`In ${rewardOf(assignment).unit}.`}
    >
      <Table label="Costs by program" rows={rows} columns={rival ? [...columns, column(rival, "rival")] : columns} />
    </Section>
  );
}
