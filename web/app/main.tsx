import "@fontsource-variable/inter/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { render } from "preact";
import { UnlessEmbedded } from "./embed/index.tsx";
import { followArrivals } from "./programs/arrivals.ts";
import { App } from "./shell/app.tsx";
import { followKeys } from "./shell/shortcuts.ts";
import { followAddress } from "./state/address.ts";
import { followBackEnds } from "./state/back-ends.ts";
import { checkWhenIdle } from "./state/checked.ts";
import { followEdits } from "./state/own-program.ts";
import { followWork } from "./state/shown.ts";
import { followBranches } from "./state/storage/branches.ts";
import { followPrograms } from "./state/storage/programs.ts";
import { loadResultList } from "./state/storage/results.ts";

followPrograms();
void loadResultList();
followBranches();
followAddress();
followBackEnds();
followWork();
checkWhenIdle();
followEdits();
followArrivals();
followKeys();
render(
  <UnlessEmbedded>
    <App />
  </UnlessEmbedded>,
  document.getElementById("app") as HTMLElement,
);
