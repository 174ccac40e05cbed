import { answerWith, place } from "../../ui/graph/graphviz.ts";
import { type GraphRequest, sketchesFor } from "./sketches.ts";

answerWith((request: GraphRequest) => Promise.all(sketchesFor(request).map(place)));
