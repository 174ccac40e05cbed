// `npm run reference`: writes docs/reference.md from the built engine's tables.
import { writeFileSync } from "node:fs";
import { referencePath, renderReference } from "./reference-text.ts";

writeFileSync(referencePath, await renderReference());
