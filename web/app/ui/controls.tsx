import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import { Icon, type IconName } from "./icons.tsx";

interface ButtonProps {
  /** A view has at most one primary button. */
  kind?: "primary" | "plain" | "quiet";
  icon?: IconName;
  /** The name of a button that shows only its icon. */
  label?: string;
  title?: string | undefined;
  type?: "button" | "submit";
  disabled?: boolean | undefined;
  pressed?: boolean;
  tabIndex?: number | undefined;
  /** The id of the popover that it opens. */
  popovertarget?: string;
  /** A double click counts as one. For a button whose first click gives it, or its place, another meaning. */
  once?: boolean;
  onClick?: (event: MouseEvent) => void;
  children?: ComponentChildren;
}

/** A handler that passes over the second click of a double click. */
export function onceOnly(onClick: ((event: MouseEvent) => void) | undefined): (event: MouseEvent) => void {
  return (event) => (event.detail > 1 ? event.preventDefault() : onClick?.(event));
}

export function Button({
  kind,
  icon,
  label,
  title,
  pressed,
  once,
  onClick,
  children,
  ...rest
}: ButtonProps): JSX.Element {
  const look = children ? (kind ?? "plain") : `${kind ?? "quiet"} icon-only`;
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-label={label}
      title={title ?? label}
      aria-pressed={pressed}
      onClick={once ? onceOnly(onClick) : onClick}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export type Choice<Value extends string> = Value | { value: Value; label: string; group?: string };

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly Choice<Value>[];
  onChange: (value: Value) => void;
}

function spellOut<Value extends string>(option: Choice<Value>): { value: Value; label: string; group?: string } {
  return typeof option === "string" ? { value: option, label: option } : option;
}

export function Select<Value extends string>(props: ChoiceProps<Value> & { hideLabel?: boolean }): JSX.Element {
  const id = useId();
  const options = props.options.map(spellOut);
  const inGroup = (group: string | undefined): JSX.Element[] =>
    options
      .filter((option) => option.group === group)
      .map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ));
  function onChange({ currentTarget: select }: { currentTarget: HTMLSelectElement }): void {
    const chosen = select.value as Value;
    // An option may be a command, which changes no value and so draws nothing again.
    select.value = props.value;
    props.onChange(chosen);
  }
  return (
    <span class="inline-field">
      <label for={id} class={props.hideLabel ? "visually-hidden" : undefined}>
        {props.label}
      </label>
      <select id={id} value={props.value} onChange={onChange}>
        {[...new Set(options.map(({ group }) => group))].map((group) =>
          group ? (
            <optgroup key={group} label={group}>
              {inGroup(group)}
            </optgroup>
          ) : (
            inGroup(group)
          ),
        )}
      </select>
    </span>
  );
}

/** A choice among two to four, all in sight. */
export function Segmented<Value extends string>(props: ChoiceProps<Value>): JSX.Element {
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={props.label}>
      {props.options.map(spellOut).map(({ value, label }) => (
        <label key={value}>
          <input type="radio" name={name} checked={value === props.value} onChange={() => props.onChange(value)} />
          {label}
        </label>
      ))}
    </div>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): JSX.Element {
  return (
    <label class="inline-field">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** The user has pressed Enter, or left the field. */
  onFinish?: () => void;
  onPaste?: (event: ClipboardEvent) => void;
  hint?: string | undefined;
  /** What is wrong with the text. */
  error?: string | undefined;
  placeholder?: string | undefined;
  numeric?: boolean;
  /** It takes a whole row of a "fields" grid. */
  wide?: boolean;
}

/** A line of text under its label. Put several in an element of class "fields". */
export function Field(props: FieldProps): JSX.Element {
  const { label, value, onChange, onFinish, onPaste, hint, error, placeholder, numeric, wide } = props;
  const id = useId();
  return (
    <div class={wide ? "field wide" : "field"}>
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        inputMode={numeric ? "decimal" : undefined}
        value={value}
        placeholder={placeholder}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        aria-invalid={error ? true : undefined}
        aria-describedby={(error || hint) && `${id}-hint`}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && onFinish?.()}
        onBlur={onFinish}
        onPaste={onPaste}
      />
      {(error || hint) && (
        <p class={error ? "hint bad" : "hint"} id={`${id}-hint`} role={error ? "alert" : undefined}>
          {error || hint}
        </p>
      )}
    </div>
  );
}
