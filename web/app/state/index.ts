// The page's one store. Panels read its signals and call its functions, and keep no copy of either.
//
//   work.ts      what the user has made: program, reward, steps. Undo, redo and branches.
//   settings.ts  the view, and whatever else a link restores
//   session.ts   the engine's states for one program and reward
//   shown.ts     those states along the sequence, and the selected one
//   searches.ts  the latest search, exploration and minimising
//   search-settings.ts  their options
//   own-program.ts  edits to the program and its options, until they take effect
//   rules.ts     what an open lesson or assignment switches off
//   decisions.ts the user's decisions inside the inliner and the register allocator
//   address.ts   all of it to and from the address bar
export { currentLink, isLinkFile, openLinkFile } from "./address.ts";
export { decisions } from "./decisions.ts";
export { dismiss, messageOf, notices, notify } from "./notices.ts";
export * from "./own-program.ts";
export * from "./rules.ts";
export * from "./search-settings.ts";
export * from "./searches.ts";
export type { Session, State } from "./session.ts";
export * from "./settings.ts";
export * from "./shown.ts";
export * from "./state-graph.ts";
export * from "./work.ts";
