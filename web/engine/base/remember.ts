interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
  delete(key: Key): unknown;
}

/** Starts the work unless `store` has it already. Work that fails is forgotten, so that it can be tried again. */
export function remember<Key, Result>(
  store: Store<Key, Promise<Result>>,
  key: Key,
  start: () => Promise<Result>,
): Promise<Result> {
  const known = store.get(key);
  if (known) return known;
  const started = start();
  store.set(key, started);
  started.catch(() => store.delete(key));
  return started;
}
