import type { ComponentChildren, JSX } from "preact";

interface PanelProps {
  /** Controls above the content. An element of class "spacer" pushes the rest to the right. */
  toolbar?: ComponentChildren;
  /** The content takes all the room and scrolls itself, as code and graphs do. Otherwise it is padded and scrolls. */
  fill?: boolean;
  children: ComponentChildren;
}

export function Panel({ toolbar, fill, children }: PanelProps): JSX.Element {
  return (
    <>
      {toolbar && <div class="toolbar">{toolbar}</div>}
      <div class={fill ? "panel-body fill" : "panel-body"} tabIndex={fill ? undefined : 0}>
        {children}
      </div>
    </>
  );
}

interface SectionProps {
  title: string;
  /** A sentence under the title. */
  hint?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, hint, actions, children }: SectionProps): JSX.Element {
  return (
    <section class="section">
      <div class="section-head">
        <div>
          <h2>{title}</h2>
          {hint && <p class="hint">{hint}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** A row of figures, each under its label. */
export function Figures({ items }: { items: [label: string, value: ComponentChildren][] }): JSX.Element {
  return (
    <dl class="figures">
      {items.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
