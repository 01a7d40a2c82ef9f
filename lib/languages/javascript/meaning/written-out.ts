import { isConstant, type Meaning, type MeaningReader, meaning } from '../../../syntax/meaning.ts';

/** The parts of a test that stand outside it, as a table or a hook does. */
export const outerParts = {
  tableOf(test, rowsOf) {
    const [source, run, more] = test.parts;
    const table = source && rowsOf(source);
    const [parameters, body] = run?.kind === 'function' && !more ? run.parts : [];
    const words = test.label.split(' ');
    if (test.kind !== 'test' || !words.includes('each') || !table || !run || !parameters || !body) return undefined;
    // `each` spreads a row only if all are arrays. A parameter that gets no cell is handed the runner's callback.
    const spreads = table.parts.every(({ kind }) => kind === 'list');
    return {
      pattern: meaning('list', '', parameters.parts),
      rows: table.parts.map((row) => (spreads ? row : meaning('list', '', [row]))),
      test: meaning('test', words.filter((word) => word !== 'each').join(' '), [
        { ...run, parts: [meaning('parameters'), body] },
      ]),
    };
  },
  tableAround({ label, parts: [loop, more] }, rowsOf) {
    const [item, source, body] =
      label === '' && !more && loop?.kind === 'loop' && loop.label === 'of' ? loop.parts : [];
    const table = source && rowsOf(source);
    const [pattern, index] = item?.parts ?? [];
    return table && pattern && !index && body?.parts.length === 0 ? { pattern, rows: table.parts } : undefined;
  },
  setUpIn({ kind, parts: [hook, run, ...limits] }: Meaning) {
    const isSetUp =
      kind === 'call' && hook?.label === 'beforeEach' && run?.kind === 'function' && limits.every(isConstant);
    return isSetUp ? run.parts[1]?.parts : undefined;
  },
} satisfies Partial<MeaningReader>;
