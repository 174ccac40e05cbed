// The course on writing passes, in its order. Links and saved progress hold these names, so they never change.
import { constants } from "./constants.ts";
import { countOpcodes } from "./count-opcodes.ts";
import { deadCode } from "./dead-code.ts";
import { hoisting } from "./hoisting.ts";
import { liveness } from "./liveness.ts";
import { peepholes } from "./peepholes.ts";
import { promotion } from "./promotion.ts";
import { valueNumbering } from "./value-numbering.ts";
import { wrongRewrite } from "./wrong-rewrite.ts";

export const passLessons: Record<string, unknown> = {
  "count-opcodes": countOpcodes,
  peepholes,
  "wrong-rewrite": wrongRewrite,
  "dead-code": deadCode,
  "value-numbering": valueNumbering,
  constants,
  liveness,
  hoisting,
  promotion,
};
