// Principal component analysis, to draw vectors in a plane.

const iterations = 100;

const dot = (a: number[], b: number[]): number => a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);

/** Each vector along the two directions in which they vary most, and the share of their variance that those hold. */
export function project(vectors: ArrayLike<number>[]): { points: [number, number][]; share: number } {
  const columns = Array.from({ length: vectors[0]?.length ?? 0 }, (_, column) => {
    const values = vectors.map((vector) => vector[column] ?? 0);
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return values.map((value) => value - mean);
  });
  const scatter = columns.map((a) => columns.map((b) => dot(a, b)));
  const total = scatter.reduce((sum, row, index) => sum + (row[index] ?? 0), 0);

  /** By power iteration, at right angles to `other`. */
  function principalAxis(other: number[] = []): number[] {
    let axis = columns.map((_, index) => Math.sin(index + 1));
    for (let turn = 0; turn < iterations; turn++) {
      const stretched = scatter.map((row) => dot(row, axis));
      const overlap = dot(stretched, other);
      const rest = stretched.map((value, index) => value - overlap * (other[index] ?? 0));
      const length = Math.hypot(...rest);
      axis = rest.map((value) => (length > 1e-9 * total ? value / length : 0));
    }
    return axis;
  }
  const across = principalAxis();
  const up = principalAxis(across);
  const points = vectors.map((_, index): [number, number] => {
    const centred = columns.map((column) => column[index] ?? 0);
    return [dot(centred, across), dot(centred, up)];
  });
  return { points, share: total > 0 ? points.reduce((sum, point) => sum + dot(point, point), 0) / total : 1 };
}
