// How a command ends when something outside it goes wrong: a signal, or standard output that takes no more.
import { fstatSync, writeFileSync } from "node:fs";
import { isatty } from "node:tty";
import { note, reasonOf } from "./output.ts";
import { hasFilesToWrite } from "./output-files.ts";

/** `timeout` and `npx` each deliver one signal twice, so only a later one is a second request. */
const echoMilliseconds = 1000;

/** Aborted by Ctrl-C or SIGTERM, for work that can give its best so far. A second one ends the process. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  const signals = ["SIGINT", "SIGTERM"];
  function onSignal(): void {
    stop.abort();
    setTimeout(() => {
      for (const signal of signals) process.off(signal, onSignal);
    }, echoMilliseconds).unref();
  }
  for (const signal of signals) process.on(signal, onSignal);
  return stop.signal;
}

/** Makes the command fail if its standard output is lost. It still writes the files that it was asked for. */
export function watchStandardOutput(): void {
  const { stdout } = process;
  let hasFailed = false;
  function fail(error: unknown): void {
    if (!hasFailed) note(`Cannot write standard output: ${reasonOf(error)}.`);
    hasFailed = true;
  }
  process.on("exit", () => {
    if (hasFailed) process.exitCode = 1;
  });

  stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` closes the pipe once it has enough.
    if (error.code !== "EPIPE") fail(error);
    if (!hasFilesToWrite()) process.exit();
  });

  const stats = fstatSync(stdout.fd);
  if (stats.isFIFO() || stats.isSocket() || isatty(stdout.fd)) return;
  // Node's own stream for a file takes a write that a full disk cut short for a success.
  stdout._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(stdout.fd, chunk);
      done();
    } catch (error) {
      fail(error);
      done(error as Error);
    }
  };
}
