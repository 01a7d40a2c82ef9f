// Seeded faults for the safety benchmark. They are chosen from the text alone, with no help from troth.

const CODE = /\.(js|ts|py|go)$/;
const COMMENT = /^\s*(\/\/|\/?\*|#|:\w+|\.\. |"""|import |from |export type|type )/;

/** One line of a file, as it is to read. Without a line it is the whole text, and `null` deletes the file. */
export interface Mutation {
  readonly kind: string;
  readonly file: string;
  readonly line?: number;
  readonly text: string | null;
}

type Swap = readonly [files: RegExp, from: RegExp, to: string | ((found: string) => string)];

const [SCRIPT, PYTHON, GO] = [/\.[jt]s$/, /\.py$/, /\.go$/];
const flipped = (found: string): string =>
  ({ true: 'false', false: 'true', True: 'False', False: 'True', None: '7' })[found] ?? `${found}1`;

/** By kind of edit. A function that throws fails every test that runs it, wherever its result would have gone. */
const SWAPS: Readonly<Record<string, readonly Swap[]>> = {
  'a function throws': [
    [
      SCRIPT,
      /(?<=(\bfunction\b.*\)|=>|^ {2}(?!if|for|while|switch)[\w #]+\(.*\)(: .*)?) ?\{)$/,
      " throw new Error('x');",
    ],
    [PYTHON, /(?<=^ {4,})return (?=[^([{]*$|.*[)\]]$)/, 'return 1 / 0, '],
    [GO, /(?<=\bfunc\b.* \{)$/, ' panic("x");'],
  ],
  'an operator or a value in a body': [
    [CODE, /(?<=^\s.*) ===? /, (found) => found.replace('=', '!')],
    [CODE, /(?<=^\s.*) !==? /, (found) => found.replace('!', '=')],
    [CODE, /(?<=^\s.*) && /, ' || '],
    [PYTHON, /(?<=^\s+(el)?if .*) is None/, ' is not None'],
    [PYTHON, /(?<=^\s+)if not /, 'if '],
    [CODE, /(?<=^\s+return )(true|false|True|False)\b/, flipped],
  ],
  'top-level code': [[CODE, /(?<=^\w.* :?= )(\d+|true|false|True|False)\b|(?<=^\w.* :?= ['"])(?=\w)/, flipped]],
  'a signature': [
    [SCRIPT, /(?<=\bfunction ?\w* ?\()(?=\w)/, 'first, '],
    [PYTHON, /(?<=\bdef \w+\()(?=\w)/, 'first, '],
    [GO, /(?<=^func \w+\()(?=\w)/, 'first int, '],
  ],
  'a default': [[CODE, /(?<=(def |function |\) =>|^\s+\w+: ).*= ?)(true|false|True|False|None|\d+)(?=[,)])/, flipped]],
  "a class's member": [
    [CODE, /(?<=^( {2}| {4})(static )?#?\w+(: [^=]+)? = )(true|false|True|False|None|\d+)$/, flipped],
  ],
  'a comment': [
    [SCRIPT, /(?<=^\s+return \w+;?)$/, ' // x'],
    [PYTHON, /(?<=^\s+return \w+)$/, '  # x'],
    [GO, /(?<=^\s+return \w+)$/, ' // x'],
  ],
  'a type': [[/\.ts$/, /(?<=^\s*(export )?(const|let) \w+): \w+(?= =)/, ': any']],
};
/** Edits inside bodies are the ones for which files are left out. */
const SHARES: Readonly<Record<string, number>> = { 'a function throws': 12, 'an operator or a value in a body': 6 };

/** The same numbers from 0 to 1 on every run. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Some faults of every kind that the files have a place for, no two on one line. */
export function mutations(files: readonly string[], read: (file: string) => string, amount: number): Mutation[] {
  const random = seeded(1);
  const lines = files
    .filter((file) => CODE.test(file))
    .flatMap((file) =>
      read(file)
        .split('\n')
        .map((text, line) => ({ file, line, text })),
    );
  const edits = Object.entries(SWAPS).map(([kind, swaps]) =>
    lines.flatMap(({ file, line, text }): Mutation[] => {
      const [, from, to] =
        (!COMMENT.test(text) && swaps.find(([fits, pattern]) => fits.test(file) && pattern.test(text))) || [];
      return from && to
        ? [{ kind, file, line, text: text.replace(from, (found) => (typeof to === 'string' ? to : to(found))) }]
        : [];
    }),
  );
  const whole = [
    files
      .filter((file) => !CODE.test(file))
      .map((file) => ({ kind: 'a data file', file, text: `x${read(file).toUpperCase()}` })),
    files.map((file) => ({ kind: 'a deleted file', file, text: null })),
  ];
  const pools: Mutation[][] = [...edits, ...whole];
  const chosen = new Map<string, Mutation>();
  while (chosen.size < amount && pools.some(({ length }) => length > 0))
    for (const pool of pools)
      for (let left = SHARES[pool[0]?.kind ?? ''] ?? 1; left > 0 && pool.length > 0; left--)
        for (const each of pool.splice(Math.floor(random() * pool.length), 1))
          chosen.set(`${each.file}:${each.line}`, each);
  return [...chosen.values()];
}

/** The files as they are with some mutations. One that takes a whole file comes last. */
export function withMutations(all: readonly Mutation[], read: (file: string) => string): Record<string, string | null> {
  const texts: Record<string, string | null> = {};
  for (const { file, line, text } of all.toSorted(
    (a, b) => Number(a.line === undefined) - Number(b.line === undefined),
  ))
    texts[file] =
      line === undefined
        ? text
        : (texts[file] ?? read(file))
            .split('\n')
            .with(line, text ?? '')
            .join('\n');
  return texts;
}
