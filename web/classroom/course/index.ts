// The course, in its order. Each file is an assignment, whose `checks` course.test.ts holds
// against the engine. Links and saved progress hold these names, so they never change.
import beTheAllocator from "./be-the-allocator.json" with { type: "json" };
import beTheInliner from "./be-the-inliner.json" with { type: "json" };
import beam from "./beam.json" with { type: "json" };
import beatOz from "./beat-oz.json" with { type: "json" };
import bytes from "./bytes.json" with { type: "json" };
import enabling from "./enabling.json" with { type: "json" };
import exhaustive from "./exhaustive.json" with { type: "json" };
import greedyTrap from "./greedy-trap.json" with { type: "json" };
import inlining from "./inlining.json" with { type: "json" };
import ir from "./ir.json" with { type: "json" };
import longWayRound from "./long-way-round.json" with { type: "json" };
import loops from "./loops.json" with { type: "json" };
import openCourse from "./open-course.json" with { type: "json" };
import order from "./order.json" with { type: "json" };
import qLearning from "./q-learning.json" with { type: "json" };
import quickThree from "./quick-three.json" with { type: "json" };
import sizeAndSpeed from "./size-and-speed.json" with { type: "json" };
import ssa from "./ssa.json" with { type: "json" };
import twoStrokes from "./two-strokes.json" with { type: "json" };

export const lessons: Record<string, unknown> = {
  ir,
  ssa,
  enabling,
  order,
  loops,
  inlining,
  "size-and-speed": sizeAndSpeed,
  bytes,
  "beat-oz": beatOz,
  exhaustive,
  beam,
  "q-learning": qLearning,
  "be-the-inliner": beTheInliner,
  "be-the-allocator": beTheAllocator,
};

export const challenges: Record<string, unknown> = {
  "two-strokes": twoStrokes,
  "quick-three": quickThree,
  "greedy-trap": greedyTrap,
  "long-way-round": longWayRound,
  "open-course": openCourse,
};
