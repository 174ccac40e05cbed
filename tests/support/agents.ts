import type { Page } from "@playwright/test";
import { pasteOver } from "./page.ts";

export const agentEditor = (page: Page) => page.getByRole("textbox", { name: "Agent code" });

/** Pastes `code` over all that the editor holds. */
export const writeAgent = (page: Page, code: string) => pasteOver(agentEditor(page), code);

/** An agent that tries each way to a server, storage or the page, and logs "NAME: refused" or "NAME: allowed". */
export function probingAgent(servers: string[]): string {
  return `
    const opened = (source) => new Promise((resolve, reject) => {
      source.onopen = source.onsuccess = resolve;
      source.onerror = reject;
    });
    const probes = {
      indexedDB: () => opened(indexedDB.open("keyval-store")),
      caches: () => caches.keys(),
      files: () => navigator.storage.getDirectory(),
      localStorage: () => localStorage.length,
      page: () => parent.document,
      WebRTC: () => new RTCPeerConnection(),
      "a file beside the engine": () => fetch("file:///engine/../index.html?probe"),
      "a message in a file's name": () => fetch("file:///engine/index.js?probe"),
      "a timer": () => new Promise((resolve) => setTimeout(resolve)),
    };
    for (const [index, server] of ${JSON.stringify(servers)}.entries()) {
      const url = server + "engine/runner-worker.js?probe";
      const ways = {
        fetch: () => fetch(url),
        "the browser's own fetch": () => WorkerGlobalScope.prototype.fetch.call(self, url, { mode: "no-cors" }),
        XMLHttpRequest() {
          const request = new XMLHttpRequest();
          request.open("GET", url, false);
          request.send();
        },
        WebSocket: () => opened(new WebSocket(url.replace("http", "ws"))),
        EventSource: () => opened(new EventSource(url)),
        importScripts: () => importScripts(url),
        import: () => import(url),
      };
      for (const [name, way] of Object.entries(ways)) probes[name + " " + index] = way;
    }
    console.log("origin:", origin);
    for (const [name, probe] of Object.entries(probes)) {
      console.log(name + ":", await Promise.resolve().then(probe).then(() => "allowed", () => "refused"));
    }`;
}
