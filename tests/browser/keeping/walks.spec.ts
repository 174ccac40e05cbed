// Random walks of ordinary use, in which nothing that the user made may be lost. `npm run sweep -- walks` takes a hundred.
import { takeWalk } from "../../support/walks/walk.ts";
import { test } from "../support.ts";

for (const seed of [1, 2, 3]) {
  test(`random walk ${seed} loses nothing`, async ({ browser, site }) => {
    test.slow();
    await takeWalk(browser, site, seed);
  });
}
