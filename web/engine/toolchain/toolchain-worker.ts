// The worker of clang and the linker. web/build/toolchain.ts writes the files that it loads.
import type { commands, Tree } from "@yowasp/clang";
import { unzipSync } from "fflate";
import { joinBytes } from "../base/bytes.ts";
import { connectToPool, node } from "../base/platform.ts";
import { headersFolder } from "../source/clang-command.ts";
import { treeOf } from "./file-tree.ts";
import { interceptSystemCalls, startRecording } from "./system-calls.ts";
import type { ToolNews, ToolRequest, ToolResult } from "./toolchain.ts";

/** Put in by the build. The folder's name changes with its contents. */
declare const BUILT_TOOLCHAIN: { folder: string; bytes: number };

const { folder, bytes: total } = BUILT_TOOLCHAIN;
const cachePrefix = "phasewalk-";
const fetchPlainly = globalThis.fetch.bind(globalThis);
let loaded = 0;

function urlOf(name: string): URL {
  return new URL(`${folder}/${name}`, import.meta.url);
}

/**
 * Where the playground is stored, its service worker drops the old versions. It alone knows which of them an
 * open tab or a waiting update needs.
 */
async function dropOtherVersions(own: string): Promise<void> {
  const names = await caches.keys();
  if (names.some((name) => name.startsWith(`${cachePrefix}site `))) return;
  for (const name of names) {
    if (name.startsWith(`${cachePrefix}clang-`) && name !== own) await caches.delete(name);
  }
}

/** The HTTP cache may not keep files this large, so they go in Cache Storage where the browser allows that. */
async function openCache(): Promise<Cache | undefined> {
  try {
    await dropOtherVersions(cachePrefix + folder);
    return await caches.open(cachePrefix + folder);
  } catch {
    return undefined;
  }
}

/** The browser's own words for it are "Failed to fetch". */
function explainNoNetwork(): never {
  throw new Error(
    "it is not yet stored in this browser, and the site cannot be reached. " +
      "Running a program needs it, and so do C and C++. Connect to the network and try again",
  );
}

async function download(url: URL, onChunk: (bytes: number) => void): Promise<Blob> {
  const cache = await openCache();
  const kept = await cache?.match(url);
  const response = kept ?? (await fetchPlainly(url).catch(explainNoNetwork));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      onChunk(chunk.length);
      output.enqueue(chunk);
    },
  });
  const packed = await new Response(response.body?.pipeThrough(counter)).blob();
  // Unpacking checks it, so that nothing damaged is kept.
  const whole = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  if (!kept) await cache?.put(url, new Response(packed)).catch(() => {});
  return whole;
}

/** The files are shipped compressed, since not every static host compresses ones this large. */
async function readPacked(name: string, onChunk: (bytes: number) => void = () => {}): Promise<Response> {
  const url = urlOf(`${name}.gzip`);
  const headers = { "Content-Type": name.endsWith(".wasm") ? "application/wasm" : "application/octet-stream" };
  if (!node) return new Response(await download(url, onChunk), { headers });
  const packed = node.getBuiltinModule("node:fs").readFileSync(url);
  onChunk(packed.length);
  return new Response(node.getBuiltinModule("node:zlib").gunzipSync(packed, { chunkSize: 1 << 22 }), { headers });
}

async function loadCommands(): Promise<typeof commands> {
  // The package fetches its own files, and offers no other way to say from where.
  globalThis.fetch = (url) =>
    readPacked(String(url).replace(/.*\//, ""), (bytes) => {
      loaded += bytes;
      send({ loaded, total }, []);
    });
  interceptSystemCalls();
  send({ loaded, total }, []);
  const toolchain = await import(/* @vite-ignore */ urlOf("bundle.js").href);
  await toolchain.runLLVM(null, {}, { fetchProgress: () => {} });
  return toolchain.commands;
}

async function loadHeaders(archive: string): Promise<Tree> {
  return treeOf(unzipSync(new Uint8Array(await (await readPacked(archive)).arrayBuffer())));
}

let toolchain: Promise<typeof commands> | undefined;
const libraries = new Map<string, Tree>();

async function work({ tool, args, files, headers }: ToolRequest): Promise<ToolResult> {
  toolchain ??= loadCommands();
  const [tools, library] = await Promise.all([toolchain, headers && (libraries.get(headers) ?? loadHeaders(headers))]);
  if (headers && library) libraries.set(headers, library);
  send({ started: true }, []);

  const recording = startRecording();
  const stderr: Uint8Array[] = [];
  let failure: (Error & { code?: number }) | undefined;
  try {
    const tree = { ...treeOf(files), ...(library && { [headersFolder]: library }) };
    await tools[tool](args, tree, { stderr: (chunk) => chunk && stderr.push(chunk.slice()), decodeASCII: false });
  } catch (error) {
    failure = error as Error;
  }
  const crash = failure && failure.code === undefined ? `${tool} crashed: ${failure.message}.` : "";
  return {
    succeeded: !failure,
    stdout: recording.stdout,
    opened: [...recording.opened],
    stderr: new TextDecoder().decode(joinBytes(stderr)) + crash,
  };
}

const send = connectToPool<ToolRequest, ToolNews>((request) => {
  work(request).then(
    (result) => send(result, [result.stdout.buffer]),
    (error: Error) => send({ unavailable: error.message }, []),
  );
});
