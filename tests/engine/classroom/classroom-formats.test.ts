// Assignments, hand-ins and progress as they are stored and sent.
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { assignmentLink, hashOfAssignment, readAssignment, toAssignment } from "../../../web/classroom/assignment.ts";
import { withoutCopies } from "../../../web/classroom/copies.ts";
import { writeDocument, writeToken } from "../../../web/classroom/documents.ts";
import { gather } from "../../../web/classroom/gather.ts";
import { readHandIn } from "../../../web/classroom/hand-in.ts";
import { choiceOf, identityOf, storeProgram } from "../../../web/classroom/program.ts";
import { readProgress } from "../../../web/classroom/progress.ts";
import { assignment, classOf, handIn, linkTo, releasedAssignment, sample } from "../../support/classroom.ts";

const handInsIn = async (name: string, data: string | Uint8Array) =>
  (await gather({ name, data })).map((found) => found.handIn ?? found.problem);
const edited = (name: string, changes: object): string => JSON.stringify({ ...JSON.parse(sample(name)), ...changes });
const utf16 = (text: string): Buffer => Buffer.from(`\uFEFF${text}`, "utf16le");

describe("each version stays readable", () => {
  test("an assignment, with the hash that its hand-ins hold", () => {
    expect(assignment).toMatchObject({ program: { benchmark: "collatz" }, stepLimit: 4, target: 28, previews: false });
    expect(readAssignment(sample("v1.assignment.txt"))).toEqual({ ...assignment, engine: "0.1.0", llvm: undefined });
    expect([releasedAssignment, assignment].map(hashOfAssignment)).toEqual(Array(2).fill("5f4bb4a5965ed17a"));
    expect(hashOfAssignment(readAssignment(sample("v1.own-program.assignment.txt")))).toBe("9f4237f991f8f9a0");
  });

  test("a hand-in", async () => {
    const { engine: _engine, llvm: _llvm, ...expected } = handIn("Zoë Müller", "mem2reg instcombine simplifycfg", 28);
    for (const name of ["v1.hand-in.json", "v1.hand-in.txt"])
      expect(await handInsIn(name, sample(name))).toEqual([expected]);
  });

  test("progress", () => {
    const { name, tasks } = readProgress(sample("v1.progress.json"));
    expect(name).toBe("Zoë Müller");
    expect(tasks).toMatchObject({
      ir: { solved: true, hints: 1, current: { passes: ["early-cse"], answers: { "answer.blocks": "5" } } },
      order: { hints: 2, lowestCost: 31, current: { passes: ["mem2reg", "simplifycfg", "instcombine"] } },
    });
  });

  test("progress of version 2, with its best attempts and assignments", () => {
    const { tasks, assignments } = readProgress(sample("v2.progress.json"));
    expect(assignments.at(-1)).toEqual(releasedAssignment);
    expect(tasks[hashOfAssignment(assignment)].best).toMatchObject({ passes: ["mem2reg", "instcombine"], cost: 35 });
  });

  test("a hand-in keeps a long list of decisions whole", () => {
    const answers = { "regalloc.decisions": Array(500).fill(32).join() };
    expect(readHandIn(edited("v1.hand-in.json", { answers })).answers).toEqual(answers);
  });

  test("a later version, or another kind, is refused by name", () => {
    expect(() => readAssignment(edited("v1.assignment.json", { version: 3 }))).toThrow("an assignment of version 3");
    expect(() => readHandIn(edited("v1.hand-in.json", { version: 3 }))).toThrow("a hand-in of version 3");
    expect(() => readProgress(edited("v1.progress.json", { version: 3 }))).toThrow("progress of version 3");
    expect(() => readProgress(sample("v1.hand-in.json"))).toThrow("This is a hand-in, not saved progress.");
  });
});

describe("an assignment", () => {
  test.each([
    [{ steplimit: 3 }, "unknown field, 'steplimit'"],
    [{ stepLimit: 0 }, "whole number from 1 to 1,000"],
    [{ target: undefined }, "Give the assignment a target."],
    [{ title: " " }, "Give the assignment a title."],
    [{ reward: "Runtime" }, "same score on every computer"],
    [{ program: { benchmark: "nope" } }, "no bundled program 'nope'"],
    [{ program: {} }, "either a 'benchmark' or 'files'"],
    [{ program: undefined }, "lacks 'program'"],
    [{ previews: "no" }, "'previews' is wrong"],
    [{ goals: [{ kind: "count", text: "x", measure: "Ir", atMost: 1 }] }, "'Ir' is neither"],
    [{ goals: [{ kind: "count", text: "x", measure: "Add" }] }, "asks for nothing"],
  ])("with %j is refused", (changes, message) => {
    expect(() => readAssignment(edited("v1.assignment.json", changes))).toThrow(message);
  });

  test("is bound by every rule, and not by its prose", () => {
    const hashWith = (changes: object): string => hashOfAssignment(toAssignment({ ...assignment, ...changes }));
    const rules = [
      {},
      { title: "Week 4" },
      { program: { benchmark: "gcd" } },
      { program: { benchmark: "collatz", minsize: true } },
      { reward: "CodeSizeBytes" },
      { passes: undefined },
      { stepLimit: 5 },
      { target: 29 },
      { previews: true },
      { searches: false },
      { goals: [{ kind: "code", text: "x", has: "select" }] },
    ];
    expect(new Set(rules.map(hashWith)).size).toBe(rules.length);
    const sameProgram = { benchmark: "Collatz", target: "wasm32" };
    expect(hashWith({ instructions: "Mended.", hints: [], program: sameProgram })).toBe(hashWith({}));
  });

  test("keeps its hash if an editor stores its title's accents apart", () => {
    const hashWith = (title: string) => hashOfAssignment(toAssignment({ ...assignment, title }));
    expect(hashWith("U\u0308bung")).toBe(hashWith("\u00dcbung"));
  });

  test("carries any files and text through its link and its file", () => {
    const files = fc.array(fc.record({ name: fc.string(), data: fc.uint8Array() }), { minLength: 1, maxLength: 3 });
    const property = fc.property(files, fc.string({ unit: "grapheme" }), (program, instructions) => {
      const choice = { program, D: ["N=1"] };
      const made = toAssignment({ ...assignment, program: storeProgram(choice), instructions });
      expect(readAssignment(assignmentLink(made))).toEqual(made);
      expect(readAssignment(Buffer.from(`\uFEFF${writeDocument(made)}`))).toEqual(made);
      expect(identityOf(choiceOf(made.program))).toBe(identityOf(choice));
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe("hand-ins are found in", () => {
  const made = classOf(3);
  const links = made.map(linkTo);
  const table = (gap: string): string =>
    [["Time", "Mail", "Link"], ...links.map((link, index) => ["9:00", `é${index}@example.org`, `"${link}"`])]
      .map((row) => `${row.join(gap)}\r\n`)
      .join("");
  const wrapped = (text: string, gap: string, width = 72): string =>
    text.replace(new RegExp(`.{${width}}`, "g"), `$&${gap}`);
  const mail = (headers: string, body: string): string =>
    `From: a@example.org\r\nMIME-Version: 1.0\r\n${headers}\r\n\r\n${body}\r\n`;
  const base64 = (text: string): string => wrapped(Buffer.from(text).toString("base64"), "\r\n");
  const mails = [
    mail("Content-Transfer-Encoding: quoted-printable", wrapped(String(links[0]).replaceAll("=", "=3D"), "=\r\n")),
    mail(
      "Content-Type: text/html\r\nContent-Transfer-Encoding: base64",
      base64(`<a href="${links[1]?.replace("&", "&amp;")}">${links[1]?.slice(0, 70)}…</a>`),
    ),
    mail(
      "Content-Type: multipart/mixed; boundary=b",
      `--b\r\n\r\nAttached!\r\n--b\r\nContent-Type: application/json; name=a.json\r\nContent-Transfer-Encoding: base64\r\n\r\n${base64(writeDocument(made[2] as object))}\r\n--b--`,
    ),
  ];
  const cells = links.map((link) => `<si><t>${link.replace("&", "&amp;")}</t></si>`).join("");

  test.each<[string, string, string | Uint8Array]>([
    ["a list", "a.txt", `\n${links.join("\n\n")}\n`],
    ["one line", "a.txt", links.join(" ")],
    ["CSV with a byte order mark", "a.csv", Buffer.from(`\uFEFF${table(",")}`)],
    ["CSV with semicolons, in Windows' encoding", "a.CSV", Buffer.from(`sep=;\r\n${table(";")}`, "latin1")],
    ["rows that are pasted", "Pasted", table("\t")],
    ["a workbook", "a.xlsx", zipSync({ "xl/sharedStrings.xml": strToU8(cells), "xl/_rels/a.rels": strToU8(cells) })],
    [
      "wrapped and quoted mail",
      "a.txt",
      links.map((link) => `Dear teacher,\r\n> ${wrapped(`<${link}>.`, " \r\n> ")}\r\nBye`).join("\r\n"),
    ],
    ["links that are written twice", "a.txt", links.map((link) => `${link}<${link}>`).join("\n")],
    [
      "links behind a redirection",
      "a.txt",
      links.map((link) => `https://example.org/?url=${encodeURIComponent(link)}&x=1`).join("\n"),
    ],
    ["files pasted one after another", "Pasted", made.map(writeDocument).join("")],
    ["a mailbox", "a.mbox", mails.map((text) => `From a@example.org Mon Jan  4 09:00:00 2027\r\n${text}\r\n`).join("")],
    [
      "a zip of mails",
      "a.zip",
      zipSync({
        ...Object.fromEntries(mails.map((text, index) => [`${index}.eml`, strToU8(text)])),
        "__MACOSX/._0.eml": strToU8("x"),
      }),
    ],
  ])("%s", async (_, name, data) => {
    expect(await handInsIn(name, data)).toEqual(made);
  });

  test("UTF-16 is refused with what to do", async () => {
    expect(await handInsIn("a.txt", utf16(table("\t")))).toEqual([expect.stringContaining("save it as UTF-8")]);
    expect(() => readAssignment(utf16(writeDocument(assignment)))).toThrow("not UTF-8");
  });

  test("text wrapped at any width", async () => {
    for (let width = 20; width <= 100; width++) {
      expect(await handInsIn("a.txt", wrapped(links.join("\n"), "\n", width))).toEqual(made);
    }
  });

  test("a table with two kinds of line end loses no row", async () => {
    expect(await handInsIn("a.csv", `${table(",")}9:05,a@example.org,\n9:06,b@example.org,\n`)).toEqual([
      ...made,
      "It holds no hand-in.",
      "It holds no hand-in.",
    ]);
  });

  test("a table, with whom each row is from, and each row that has none", async () => {
    const rows = `${table(";")}9:05;late@example.org;"sorry,\r\nI forgot"\r\n;;\r\n9:06;cut@example.org;${links[0]?.slice(0, -20)}`;
    const found = await gather({ name: "a.csv", data: Buffer.from(rows) });
    expect(found.map(({ source, sender, problem }) => [source, sender, problem])).toEqual([
      ...made.map((_, index) => [`a.csv, row ${index + 2}`, `9:00 | é${index}@example.org`, undefined]),
      ["a.csv, row 5", "9:05 | late@example.org | sorry, I forgot", "It holds no hand-in."],
      ["a.csv, row 7", "9:06 | cut@example.org", expect.stringContaining("cut off")],
    ]);
  });
});

describe("a table's heading is no student, and no student is taken for it", () => {
  const [ann = "", cy = ""] = classOf(2).map(linkTo);
  const sendersIn = async (name: string, lines: string[]) =>
    (await gather({ name, data: lines.join("\r\n") })).map(({ sender, handIn }) => [sender, handIn !== undefined]);
  const titles = [[], ["Week 3"], ["Week 3", "Exported on Monday", ""], ["Week 3,,", ",,"], ["Course,Compilers", ""]];

  test.each(titles.flatMap((title) => [",", ";", "\t"].map((gap) => ({ title, gap }))))(
    "$title above cells parted by $gap",
    async ({ title, gap }) => {
      const lines = [...title, "Name,Your link", "Bo,", "Di,sorry", `Ann,${ann}`, `Cy,${cy}`];
      const rows = lines.map((line) => line.replaceAll(",", gap));
      expect(await sendersIn("a.csv", rows)).toEqual([
        ["Bo", false],
        ["Di | sorry", false],
        ["Ann", true],
        ["Cy", true],
      ]);
    },
  );

  test("with the links first, in one column, or with no header", async () => {
    expect(await sendersIn("a.csv", ["Week 3", "Answer,Who", `${ann},Ann`])).toEqual([["Ann", true]]);
    expect(await sendersIn("a.csv", ["```csv", "Who,Link", "---,---", `Ann,${ann}`, "```"])).toEqual([["Ann", true]]);
    expect(await sendersIn("a.csv", ["Week 3", "Link", ann])).toEqual([["", true]]);
    expect(await sendersIn("a.csv", ["Week 3", "bo@example.org,", `ann@example.org,${ann}`])).toEqual([
      ["bo@example.org", false],
      ["ann@example.org", true],
    ]);
  });
});

describe("a link from the address bar is reported with its sender", () => {
  const [ann = "", cy = ""] = classOf(2).map(linkTo);
  const set = `https://example.org/${assignmentLink(assignment)}`;
  const work = `${set.replace("&assignment", "&passes=mem2reg,instcombine,inline&assignment")}&begun=1`;

  test.each([
    ["one line each", `Teacher: ${set}\nAnn: ${ann}\nthanks\nwhen is it due?\nBo: ${work}\nCy: ${cy}`, "Bo:"],
    ["links alone", `Ann: ${ann}\nBo: ${work}\nCy: ${cy}`, "Bo:"],
    ["names above", `Ann, 9:00\n${ann}\nBo, 9:01\n${work}\nCy, 9:02\n${cy}`, "Bo, 9:01"],
    ["a table", `Name,Link\nAnn,${ann}\nBo,${work}\nCy,${cy}`, "Bo"],
  ])("%s", async (_, data, sender) => {
    expect(await gather({ name: "Pasted", data })).toMatchObject([
      { handIn: { name: "Élève 1" } },
      { sender, problem: expect.stringContaining("address bar") },
      { handIn: { name: "Élève 2" } },
    ]);
  });
});

describe("a hand-in counts once", () => {
  const [ann = "", bo = "", cy = ""] = classOf(3).map(linkTo);
  async function sourcesOf(...files: [name: string, ...lines: string[]][]): Promise<string[]> {
    const deliveries = await Promise.all(files.map(([name, ...lines]) => gather({ name, data: lines.join("\n") })));
    return withoutCopies(deliveries).map(({ source }) => source);
  }

  test("in a newer download, whose rows have moved, gained a column or been filled in", async () => {
    const sources = await sourcesOf(
      ["old.csv", "Name,Link", `Ann,${ann}`, "Bo,", "Di,"],
      ["new.csv", "Name,Link,Late", `Cy,${cy},`, `Bo,${bo},yes`, `Ann,${ann},no`, "Di,,"],
    );
    expect(sources.sort()).toEqual([2, 3, 4, 5].map((row) => `new.csv, row ${row}`));
  });

  test("as a link too, where the row that tells its sender stays", async () => {
    expect(await sourcesOf(["a.csv", `Ann,${ann}`], ["Pasted", ann, "as I said:", "hello?", ann])).toEqual([
      "a.csv, row 1",
    ]);
  });

  test("when its sender sent it twice, but not when another sent it too", async () => {
    const rows = [`9:00,a@example.org,${ann}`, `9:01,A@example.org,${ann}`, `9:02,b@example.org,${ann}`];
    expect(await sourcesOf(["a.csv", ...rows], ["b.csv", ...rows])).toEqual(["b.csv, row 2", "b.csv, row 3"]);
    expect(await sourcesOf(["a.csv", `Ann,${ann}`, `Bo,${ann}`])).toHaveLength(2);
  });
});

test("a link that is cut off anywhere is never read as another hand-in, and spares the next", async () => {
  const [first = "", second = ""] = classOf(2).map(linkTo);
  for (let end = first.indexOf("pwh.") + 4; end < first.length; end++) {
    const found = await handInsIn("a.txt", `${first.slice(0, end)}\n${second}`);
    expect(found).toEqual([expect.stringContaining("cut off"), classOf(2)[1]]);
  }
});

test("files that are empty, damaged or over a limit each get a reason", async () => {
  const zip = zipSync({ "a.txt": new Uint8Array(65 << 20) }, { level: 1 });
  const many = `${writeToken(handIn("A", "", 1))}\n`.repeat(5001);
  expect(await handInsIn("a.txt", "")).toEqual(["It holds no hand-in."]);
  expect(await handInsIn("a.json", sample("v1.hand-in.json").slice(0, 80))).toEqual([
    expect.stringContaining("damaged"),
  ]);
  expect(await handInsIn("a.json", sample("v1.assignment.json"))).toEqual(["This is an assignment, not a hand-in."]);
  expect(await handInsIn("a.zip", zip.subarray(0, 100))).toEqual([expect.stringContaining("cannot be opened")]);
  expect(await handInsIn("a.zip", zip)).toEqual([expect.stringContaining("limit of 64 MiB")]);
  expect(await handInsIn("a.txt", many)).toEqual([expect.stringContaining("over 5,000 hand-ins")]);
});
