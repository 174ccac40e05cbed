import "./shell.css";
import type { JSX } from "preact";
import { Classroom } from "../classroom/entry.tsx";
import { Palette } from "../palette/index.tsx";
import { Downloads } from "../programs/downloads.tsx";
import { Sequence } from "../sequence/index.tsx";
import { Header } from "./header.tsx";
import { Notices } from "./notices.tsx";
import { Score } from "./score.tsx";
import { Views } from "./views.tsx";

export function App(): JSX.Element {
  return (
    <>
      <Header />
      <Notices />
      <main>
        <Classroom />
        <Score />
        <Palette />
        <Sequence />
        <Views />
      </main>
      <Downloads />
    </>
  );
}
