// Seeded faults for the safety benchmark. They are chosen from the text alone, with no help from troth.

const CODE = /\.(ts|py|go)$/;
const COMMENT = /^\s*(\/\/|\/?\*|#|:\w+|\.\. |"""|import |from |export type|type )/;

export interface Mutation {
  readonly file: string;
  readonly what: string;
  /** `null` deletes the file. */
  readonly text: string | null;
}

const SWAPS: readonly (readonly [RegExp, string | ((found: string) => string)])[] = [
  [/ ===? /, (found) => found.replace('=', '!')],
  [/ !==? /, (found) => found.replace('!', '=')],
  [/ && /, ' || '],
  [/ \|\| /, ' && '],
  [/ is not None/, ' is None'],
  [/ is None/, ' is not None'],
  [/\bif not /, 'if '],
  [/(?<=(=|return) )(true|True)\b/, (found) => (found === 'true' ? 'false' : 'False')],
  [/(?<=(=|return) )(false|False)\b/, (found) => (found === 'false' ? 'true' : 'True')],
  [/ [+-] 1\b/, ''],
  [/(?<= :?= )\d+$/, (found) => String(Number(found) + 1)],
  [/(?<= :?= ['"])(?=\w)/, 'x'],
];

/** The same numbers from 0 to 1 on every run. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** One fault in one of the files: a changed operator or constant, changed data, or the file deleted. */
export function mutate(files: readonly string[], read: (file: string) => string, random: () => number): Mutation {
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)] as T;
  for (;;) {
    const file = pick(files);
    const lines = read(file).split('\n');
    if (random() < 0.05) return { file, what: 'deleted', text: null };
    if (!CODE.test(file)) return { file, what: 'data changed', text: `x${lines.join('\n').toUpperCase()}` };
    const places = lines.flatMap((line, index) =>
      COMMENT.test(line)
        ? []
        : SWAPS.filter(([pattern]) => pattern.test(line)).map((swap) => ({ index, swap, text: line })),
    );
    if (places.length === 0) continue;
    const {
      index,
      swap: [pattern, to],
      text,
    } = pick(places);
    const line = text.replace(pattern, (found) => (typeof to === 'string' ? to : to(found)));
    return { file, what: `line ${index + 1}: ${line.trim()}`, text: lines.with(index, line).join('\n') };
  }
}
