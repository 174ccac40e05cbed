// What each cell of the two matrices says.
import type { HeatCell } from "../../ui/charts/heat-grid.tsx";
import { formatChange, formatCount } from "../../ui/index.ts";
import { differs, isScored, type Survey } from "./survey.ts";

/** `heat` is in the cost's unit, until the whole matrix is known. */
export type CellMaker = (survey: Survey, first: string, second: string) => HeatCell;

const plain = (text: string, description: string): HeatCell => ({ text, description, heat: 0 });

/** How much more the second pass saves after the first than it does now. */
export const enabling: CellMaker = ({ from, alone, pairs }, first, second) => {
  const [afterFirst, afterSecond, afterBoth] = [alone.get(first), alone.get(second), pairs.get(first)?.get(second)];
  const subject = `After ${first}, ${second}`;
  if (!afterBoth) return plain("", `${subject} is not tried yet`);
  if (!isScored(afterFirst) || !isScored(afterSecond) || !isScored(afterBoth)) return plain("!", `${subject} failed`);
  const [now, later] = [afterSecond.cost - from.cost, afterBoth.cost - afterFirst.cost];
  const [actsNow, actsLater] = [differs(from, afterSecond), differs(afterFirst, afterBoth)];
  if (!actsLater)
    return plain(actsNow ? "×" : "", `${subject} ${actsNow ? "has nothing left to do" : "still does nothing"}`);
  const alonePhrase = actsNow ? `Alone it gives ${formatChange(now)}` : "Alone it does nothing";
  return {
    text: formatChange(later - now),
    description: `${subject} gives ${formatChange(later)}. ${alonePhrase}`,
    // Most passes overlap, and tinting that would hide the few that help each other.
    heat: Math.max(0, now - later),
    isOutlined: !actsNow,
  };
};

/** The cost of this order, less that of the other. */
export const ordering: CellMaker = ({ pairs }, first, second) => {
  const [forward, backward] = [pairs.get(first)?.get(second), pairs.get(second)?.get(first)];
  const subject = `${first} then ${second}`;
  if (first === second) return plain("", `${first} twice`);
  if (!forward || !backward) return plain("", `${subject} is not tried yet`);
  if (!isScored(forward) || !isScored(backward)) return plain("!", `${subject}: one of the orders failed`);
  if (!differs(forward, backward)) return plain("=", `${subject} gives the same code as the other order`);
  if (forward.cost === backward.cost)
    return plain("≠", `${subject} gives other code than the other order, at the same cost`);
  return {
    text: formatChange(forward.cost - backward.cost),
    description: `${subject} gives ${formatCount(forward.cost)}, and the other order ${formatCount(backward.cost)}`,
    heat: backward.cost - forward.cost,
  };
};
