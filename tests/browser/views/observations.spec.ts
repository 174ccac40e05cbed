// The observations that depend on the host, through the API in a browser.
import { expect, observe, test } from "../support.ts";

test("a browser fetches Inst2vec on first use, hides its caches and has no files", async ({ page, site }) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.route("**/blank.html", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("./blank.html");
  const env = await page.evaluateHandle(async (url) => {
    const { make }: typeof import("phasewalk") = await import(url);
    const env = await make("llvm-v0", { benchmark: "gcd" });
    await env.reset();
    return env;
  }, `${site}engine/index.js`);
  const observeInPage = (name: string) =>
    env.evaluate((env, name): Promise<unknown> => env.observe(name).catch((error) => error.message), name);
  const modelFetches = () => fetched.filter((url) => url.includes("inst2vec")).length;

  await observeInPage("Inst2vecPreprocessedText");
  expect(modelFetches()).toBe(0);
  for (const name of ["Inst2vecEmbeddingIndices", "Inst2vec"]) {
    expect(await observeInPage(name)).toEqual(await observe("gcd", [], name));
  }
  expect(modelFetches()).toBe(1);

  const cores = await page.evaluate(() => navigator.hardwareConcurrency);
  expect(await observeInPage("CpuInfo")).toMatchObject({ name: "", cores_count: cores, l2_cache_size: -1 });
  expect(await observeInPage("BitcodeFile")).toContain("needs Node");
});
