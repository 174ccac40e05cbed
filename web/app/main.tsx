import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { followKeys } from "./shell/shortcuts.ts";
import { followAddress } from "./state/address.ts";
import { followWork } from "./state/shown.ts";

followAddress();
followWork();
followKeys();
render(<App />, document.getElementById("app") as HTMLElement);
