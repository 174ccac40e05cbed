// What the score measures: one of three plain goals, or any of the rewards.
import { catalog } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { chooseReward, reward } from "../state/index.ts";
import { Button, Segmented, Select } from "../ui/index.ts";

const goals = [
  { value: "CodeSizeOz", label: "Smaller code" },
  { value: "ExecutedInstructionCountO3", label: "Faster code" },
  { value: catalog.defaultReward, label: "Fewer IR instructions" },
];

const rewards = catalog.rewards.map(({ name, cost, unit }) => ({
  value: name,
  label: name,
  group: `${cost} (${unit})`,
}));

export function GoalChoice(): JSX.Element {
  const [isUnfolded, setUnfolded] = useState(false);
  const { name } = reward.value;
  return (
    <div class="goal-choice">
      <span class="hint">Goal</span>
      <Segmented label="Goal" value={name} options={goals} onChange={chooseReward} />
      {isUnfolded || !goals.some(({ value }) => value === name) ? (
        <Select label="Reward" value={name} options={rewards} onChange={chooseReward} />
      ) : (
        <Button kind="quiet" onClick={() => setUnfolded(true)}>
          Other rewards
        </Button>
      )}
    </div>
  );
}
