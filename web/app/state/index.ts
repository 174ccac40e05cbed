// The page's one store. Panels read its signals and call its functions, and keep no copy of either.
//
//   document/    what the user has made, as one value with one history. Start at work.ts.
//   storage/     what is kept in the browser. Start at collection.ts.
//   settings.ts  the view, and whatever else a link restores
//   session.ts   the engine's states for one program and reward
//   shown.ts     those states along the sequence, and the selected one
//   checked.ts   whether the sequence keeps the program's meaning
//   searches.ts  searching, exploring and minimising
//   search-settings.ts  their options
//   search-rules.ts  holding them to the rules of an open task
//   own-program.ts  edits to the program and its options, and whether it may run
//   own-passes.ts   the passes among its files
//   target.ts    the machine that the program is compiled for
//   back-ends.ts the downloads of the rest of LLVM, and of the other targets' back ends
//   rules.ts     what an open lesson or assignment switches off
//   decisions.ts the user's decisions inside the inliner and the register allocator
//   opening.ts   opening a link
//   address.ts   the address bar, Back and Forward, and reloading
export { currentLink } from "./address.ts";
export * from "./back-ends.ts";
export { examples } from "./base/first-screen.ts";
export { dismiss, messageOf, notices, notify, offerUndo } from "./base/notices.ts";
export * from "./base/settings.ts";
export * from "./checked.ts";
export { decisions } from "./decisions.ts";
export { codeDigest, digestOf, programDigest } from "./document/digest.ts";
export * from "./document/edits.ts";
export * from "./document/rules.ts";
export { decisionParameters, decisionsIn, linkFileEnding } from "./document/spelling.ts";
export * from "./document/work.ts";
export { causeOfDifference, isLinkFile, openLinkFile } from "./opening.ts";
export * from "./own-passes.ts";
export * from "./own-program.ts";
export { rulesOfSearch } from "./search-rules.ts";
export * from "./search-settings.ts";
export * from "./searches.ts";
export type { Session, State } from "./session.ts";
export * from "./shown.ts";
export * from "./state-graph.ts";
export { startAfresh } from "./storage/afresh.ts";
export { branches, startsWith } from "./storage/branches.ts";
export { Collection, newKey, refused, retryRefused, type SavedFile } from "./storage/collection.ts";
export * from "./storage/programs.ts";
export { askToKeep } from "./storage/records.ts";
export * from "./storage/results.ts";
export * from "./target.ts";
