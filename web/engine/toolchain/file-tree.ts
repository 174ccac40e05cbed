import type { Tree } from "@yowasp/clang";

/** Files by their paths, as the nested folders that the toolchain takes. */
export function treeOf(files: Record<string, string | Uint8Array>): Tree {
  const root: Tree = Object.create(null);
  for (const [path, data] of Object.entries(files)) {
    const parts = path.split("/");
    const name = parts.pop() as string;
    let tree = root;
    for (const part of parts) {
      tree[part] ??= Object.create(null);
      tree = tree[part] as Tree;
    }
    tree[name] = data;
  }
  return root;
}
