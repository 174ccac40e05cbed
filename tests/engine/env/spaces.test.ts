import fc from "fast-check";
import { catalog, deserializeSpace, make, makeSpace } from "phasewalk";
import { expect, test } from "vitest";

const scalar = (parts = {}) => ({ kind: "Scalar", ...parts });
const sequence = (parts = {}) => ({ kind: "Sequence", ...parts });
const box = (parts = {}) => ({ kind: "Box", shape: [2], low: 0, high: 1, ...parts });
const discrete = (n) => ({ kind: "Discrete", n });
const named = (...names) => ({ kind: "NamedDiscrete", names });
const flags = (...names) => ({ kind: "Commandline", names });
const dict = (members) => ({ kind: "Dict", members: Object.entries(members) });

test.each([
  [scalar({ min: -1, max: 1 }), [-1, 0.5, 1], [-1.01, 1.01, Number.NaN, "0", [0], null]],
  [scalar(), [-Infinity, 1e300], [Number.NaN]],
  [scalar({ dtype: "int8" }), [-128, 127, true], [128, 0.5]],
  [sequence(), [new Uint8Array(), new Uint8Array(3)], ["text", [1, 2]]],
  [sequence({ dtype: "str", sizeRange: { min: 1, max: 2 } }), ["a", "éé"], ["", "abc", new Uint8Array(1), ["a"]]],
  [sequence({ dtype: "int32" }), [[], [1, 2], new Int8Array(2)], [[0.5], new Float32Array(1), new BigInt64Array(1)]],
  [sequence({ dtype: "float64", scalarRange: { min: 0, max: 1 } }), [[0.1, 1]], [[0, -1], Float64Array.of(0, -1)]],
  [box({ high: [1, 2] }), [[0, 2], Float32Array.of(1, 1)], [[2, 0], [0], [[0, 0]], Float64Array.of(0, 0)]],
  [box({ shape: [1, 2] }), [[[0, 1]], [Float32Array.of(0, 1)]], [[0, 1]]],
  [dict({ a: discrete(2), b: scalar() }), [{ b: 7, a: 1 }], [{ a: 1 }, { a: 2, b: 0 }, { a: 1, b: 0, c: 0 }]],
  [discrete(3), [0, 2], [-1, 3, 1.5, "1"]],
  [named("a", "b"), [0, 1], [2, "a"]],
  [flags("-a"), [0], [1]],
])("what %j contains", async (definition, members, others) => {
  const space = await makeSpace(definition);
  for (const value of members) expect(await space.contains(value), String(value)).toBe(true);
  for (const value of others) expect(await space.contains(value), String(value)).toBe(false);
});

test.each([
  [scalar({ name: "a" }), scalar({ name: "a", dtype: "float64" }), true],
  [scalar({ name: "a" }), scalar({ name: "b" }), false],
  [scalar({ name: "a" }), scalar(), false],
  [scalar(), scalar({ max: Infinity }), false],
  [scalar({ min: 0 }), scalar({ min: 1 }), false],
  [scalar(), scalar({ dtype: "float32" }), false],
  [sequence(), sequence({ dtype: "bytes", sizeRange: { min: 0 } }), true],
  [sequence(), sequence({ sizeRange: { min: 1 } }), false],
  [sequence(), sequence({ opaqueDataFormat: "json://" }), false],
  [sequence({ dtype: "int64" }), sequence({ dtype: "int64", scalarRange: { min: 0 } }), false],
  [box(), box({ high: 1 + 1e-7, dtype: "float64" }), true],
  [box(), box({ high: 1.001 }), false],
  [box(), box({ shape: [1, 2] }), false],
  [dict({ a: discrete(1), b: discrete(2) }), dict({ b: discrete(2), a: discrete(1) }), true],
  [dict({ a: discrete(1) }), dict({ a: discrete(2) }), false],
  [discrete(2), named("a", "b"), false],
  [named("a", "b"), named("b", "a"), true],
  [named("a", "a", "b"), named("a", "b", "b"), false],
  [named("a"), flags("a"), false],
  [flags("a", "b"), { ...flags("b", "a"), descriptions: ["B", "A"] }, true],
])("whether %j equals %j", async (a, b, expected) => {
  expect(await (await makeSpace(a)).equals(b)).toBe(expected);
  expect(await (await makeSpace(b)).equals(a)).toBe(expected);
});

async function samples(definition, seed, count = 40) {
  const space = await makeSpace(definition);
  space.seed(seed);
  return Promise.all(Array.from({ length: count }, () => space.sample()));
}

test.each([
  scalar(),
  scalar({ min: 5 }),
  scalar({ min: -9, max: 9, dtype: "int32" }),
  box({ shape: [2, 3], high: Infinity, dtype: "int64" }),
  dict({ a: box(), b: discrete(9) }),
  named("a", "b", "c"),
])("samples of %j are members, and follow the seed", async (definition) => {
  const [space, drawn] = [await makeSpace(definition), await samples(definition, 1)];
  for (const sample of drawn) expect(await space.contains(sample)).toBe(true);
  expect(await samples(definition, 1)).toEqual(drawn);
  expect(await samples(definition, 2)).not.toEqual(drawn);
});

test("an unbounded Scalar samples [0, 1], a Discrete all its members, and a Sequence nothing", async () => {
  expect((await samples(scalar(), 1)).every((sample) => sample >= 0 && sample <= 1)).toBe(true);
  expect(new Set(await samples(discrete(3), 1))).toEqual(new Set([0, 1, 2]));
  await expect(samples(sequence(), 1, 1)).rejects.toThrow("not implemented");
});

test("names go to indices and back", async () => {
  const space = await makeSpace(flags("-a", "-b"));
  expect(await space.format([1, 0, 1])).toBe("-b -a -b");
  expect(await space.parse(" -b\n-a ")).toEqual([1, 0]);
  await expect(space.parse("-c")).rejects.toThrow("Unknown name '-c'");
  await expect(space.format([2])).rejects.toThrow("out of range");
});

test.each([
  [named(), "names"],
  [{ kind: "Cube" }, "Unknown kind of space 'Cube'"],
  [scalar({ dtype: "str" }), "Unknown dtype"],
  [box({ low: [0, 0, 0] }), "low"],
  [discrete(-1), "'n'"],
])("%j is refused", async (definition, message) => {
  await expect(makeSpace(definition)).rejects.toThrow(message);
});

const fromZero = { length_range: { min: 0 } };

test.each([
  [scalar({ name: "lost", min: -1, max: Infinity }), { double_value: { min: -1 } }],
  [scalar({ dtype: "int8", max: 5 }), { int64_value: { max: 5 } }],
  [scalar({ dtype: "float32", min: 0.5 }), { float_value: { min: 0.5 } }],
  [scalar({ dtype: "bool", min: 1, max: 0 }), { boolean_value: { min: true, max: false } }],
  [sequence({ opaqueDataFormat: "lost" }), { bytes_sequence: fromZero }],
  [sequence({ dtype: "str", sizeRange: { min: 4, max: 4 } }), { string_value: { length_range: { min: 4, max: 4 } } }],
  [sequence({ dtype: "int8", scalarRange: { max: 3 } }), { byte_sequence: { ...fromZero, scalar_range: { max: 3 } } }],
  [
    box({ high: [1, Infinity] }),
    { float_box: { low: { shape: [2], value: [0, 0] }, high: { shape: [2], value: [1, null] } } },
  ],
  [dict({ a: discrete(2) }), { space_dict: { space: { a: { discrete: { n: 2 } } } } }],
  [named("a"), { named_discrete: { name: ["a"] } }],
  [{ ...flags("-a"), descriptions: ["lost"] }, { any_value: { name: ["-a"] } }],
])("%j is serialised as %j", async (definition, record) => {
  expect(await (await makeSpace(definition)).serialize()).toEqual(record);
});

test("a bound that was left out is read as its type's extreme", async () => {
  const bytes = await deserializeSpace({ bytes_sequence: fromZero });
  expect(bytes.sizeRange).toEqual({ min: 0, max: 2 ** 63 });
  expect(await bytes.equals(sequence())).toBe(false);
  expect(await deserializeSpace({ double_value: {} })).toMatchObject({ min: "-inf", max: "inf" });
  expect(await deserializeSpace({ boolean_value: {} })).toMatchObject({ min: 0, max: 1 });
  await expect(deserializeSpace({ cube: {} })).rejects.toThrow("'cube' is not a kind");
});

/** The protocol's table of records, written apart from the core's. */
function recordOf(space) {
  const wire = { bool: "boolean", int8: "byte", int32: "int64", int64: "int64", float32: "float", float64: "double" };
  const type = wire[space.dtype];
  const bound = (value, side, of) => {
    const extreme = { boolean: [0, 1], byte: [-128, 127], int64: [-(2 ** 63), 2 ** 63] }[of]?.[side];
    if (typeof value !== "number" || value === extreme) return undefined;
    return of === "boolean" ? value !== 0 : value;
  };
  const rangeType = type === "byte" ? "int64" : type;
  const range = (given, of) => ({ min: bound(given?.min, 0, of), max: bound(given?.max, 1, of) });
  const tensor = (bounds, side) => {
    const each = Array.isArray(bounds) ? bounds : Array(space.shape.reduce((a, b) => a * b, 1)).fill(bounds);
    return { shape: space.shape, value: each.map((value) => bound(value, side, type) ?? null) };
  };
  const length_range = range(space.sizeRange, "int64");
  return {
    Scalar: () => ({ [`${rangeType}_value`]: range(space, rangeType) }),
    Sequence: () =>
      type
        ? { [`${type}_sequence`]: { length_range, scalar_range: range(space.scalarRange, rangeType) } }
        : { [space.dtype === "str" ? "string_value" : "bytes_sequence"]: { length_range } },
    Box: () => ({ [`${type}_box`]: { low: tensor(space.low, 0), high: tensor(space.high, 1) } }),
    Dict: () => ({ space_dict: { space: Object.fromEntries(space.members.map(([k, v]) => [k, recordOf(v)])) } }),
    Discrete: () => ({ discrete: { n: space.n } }),
    NamedDiscrete: () => ({ named_discrete: { name: space.names } }),
    Commandline: () => ({ any_value: { name: space.names } }),
  }[space.kind]();
}

async function expectSerialised(definition) {
  const space = await makeSpace(definition);
  const record = await space.serialize();
  expect(record).toEqual(recordOf(space));
  expect(await (await deserializeSpace(JSON.parse(JSON.stringify(record)))).serialize()).toEqual(record);
}

test("the space of every observation, and of the actions, is serialised as the protocol has it", async () => {
  for (const { space } of catalog.observations) await expectSerialised(space);
  await expectSerialised((await make()).actionSpace);
});

test("so is any space", async () => {
  const numeric = ["bool", "int8", "int32", "int64", "float32", "float64"];
  const names = fc.array(fc.string({ unit: "grapheme" }), { minLength: 1 });
  const ofType = (dtype) => {
    const bound = dtype === "bool" ? fc.nat(1) : fc.constantFrom(-128, -1, 0, 127, Infinity, -Infinity);
    const range = fc.record({ min: bound, max: bound }, { requiredKeys: [] });
    const pair = fc.tuple(bound, bound);
    return fc.oneof(
      range.map((bounds) => scalar({ dtype, ...bounds })),
      fc.record({ scalarRange: range }, { requiredKeys: [] }).map((parts) => sequence({ dtype, ...parts })),
      fc.tuple(bound, pair).map(([low, high]) => box({ dtype, shape: [2, 1], low, high })),
    );
  };
  const leaf = fc.oneof(
    ...numeric.map(ofType),
    fc.tuple(fc.constantFrom("str", "bytes"), fc.nat()).map(([dtype, max]) => sequence({ dtype, sizeRange: { max } })),
    fc.nat().map(discrete),
    names.map((list) => named(...list)),
    names.map((list) => flags(...list)),
  );
  const nested = (member) => fc.dictionary(fc.stringMatching(/^[a-zA-Z]{1,5}$/), member, { maxKeys: 3 }).map(dict);
  await fc.assert(fc.asyncProperty(fc.oneof(leaf, leaf, nested(fc.oneof(leaf, nested(leaf)))), expectSerialised), {
    seed: 1,
    numRuns: 300,
  });
});
