// Bundling assignments and lessons into a course of the teacher's own.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { writeDocument } from "../../../classroom/documents.ts";
import { courseLink, makeCourse } from "../../../classroom/own-course.ts";
import { messageOf } from "../../state/index.ts";
import { Button, Field, Note, Select } from "../../ui/index.ts";
import { fileStem } from "../common/files.ts";
import { library } from "../common/library.ts";
import { Sendable } from "../common/sendable.tsx";
import { course } from "../common/tasks.ts";
import { changeOutline, outline } from "./draft.ts";

export function Bundle(): JSX.Element {
  const { title, keys } = outline.value;
  const offered = [
    ...[...library.value].map(([key, { assignment }]) => ({ key, assignment, group: "Assignments" })),
    ...course.map(({ key, assignment }) => ({ key, assignment, group: "Lessons and challenges" })),
  ];
  const chosen = keys.flatMap((key) => offered.find((task) => task.key === key) ?? []);
  const made = useMemo(() => {
    try {
      const own = makeCourse(
        title,
        chosen.map(({ assignment }) => assignment),
      );
      return { fragment: courseLink(own), file: { name: `${fileStem(title)}.course.json`, data: writeDocument(own) } };
    } catch (problem) {
      return messageOf(problem);
    }
  }, [title, keys, library.value]);
  const options = offered
    .filter(({ key }) => !keys.includes(key))
    .map(({ key, assignment, group }) => ({ value: key, label: assignment.title, group }));
  return (
    <details open={keys.length > 0 || undefined}>
      <summary>Bundle tasks into a course</summary>
      <div class="stack">
        <Field label="Name of the course" value={title} onChange={(text) => changeOutline({ title: text })} />
        <ol class="kept-rows" aria-label="Tasks of the course">
          {chosen.map(({ key, assignment }, index) => (
            <li key={key}>
              <div>
                {index + 1}. {assignment.title}
              </div>
              <Button
                icon="trash"
                label={`Take out ${assignment.title}`}
                onClick={() => changeOutline({ keys: keys.filter((other) => other !== key) })}
              />
            </li>
          ))}
        </ol>
        <Select
          label="Add a task"
          hideLabel
          value=""
          options={[{ value: "", label: "Add a task…" }, ...options]}
          onChange={(key) => changeOutline({ keys: [...keys, key] })}
        />
        {typeof made === "string" ? (
          chosen.length > 0 && <Note>{made}</Note>
        ) : (
          <Sendable label="Course link" {...made} />
        )}
      </div>
    </details>
  );
}
