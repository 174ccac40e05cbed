// Whatever a link restores besides the work itself.
import { computed, signal } from "@preact/signals";

/** Those that differ from their defaults, by their names in the link. */
export const settings = signal<Record<string, string>>({});

export interface Setting<Value extends string = string> {
  value: Value;
}

export function changeSetting(key: string, value: string | undefined): void {
  const { [key]: old, ...others } = settings.peek();
  if (old !== value) settings.value = value === undefined ? others : { ...others, [key]: value };
}

/** Like a signal, but kept in the link under `key`, which is in lower case. A value not `allowed` is ignored. */
export function setting(key: string, fallback: string): Setting;
export function setting<Value extends string>(key: string, fallback: Value, allowed: readonly Value[]): Setting<Value>;
export function setting(key: string, fallback: string, allowed?: readonly string[]): Setting {
  const read = computed(() => {
    const given = settings.value[key];
    return (allowed ? allowed.find((value) => value.toLowerCase() === given?.toLowerCase()) : given) ?? fallback;
  });
  return {
    get value() {
      return read.value;
    },
    set value(value) {
      changeSetting(key, value === fallback ? undefined : value);
    },
  };
}

/** The id of the open panel. */
export const view: Setting = setting("view", "changes");
