import { type MeaningReader, meaning } from '../../../syntax/meaning.ts';

/** The parts of a test that stand outside it, as a table, a hook or a fixture does. */
export const outerParts = {
  tableOf(test, rowsOf) {
    const at =
      test.kind === 'test' ? test.parts.findIndex(({ kind, label }) => kind === 'other' && label === 'columns') : -1;
    const [columns, source] = at === -1 ? [] : test.parts.slice(at);
    const table = source && rowsOf(source);
    if (!columns || !table || columns.parts.some(({ kind }) => kind !== 'name')) return undefined;
    const [only, second] = columns.parts;
    return {
      pattern: only && !second ? only : meaning('list', '', columns.parts),
      rows: table.parts,
      test: { ...test, parts: test.parts.toSpliced(at, 2) },
    };
  },
  setUpIn: ({ label, parts: [run] }) =>
    /^hook (setUp|setup_method)$/.test(label) && run?.kind === 'function' && run.label === ''
      ? run.parts[1]?.parts
      : undefined,
  fixtureCallIn: ({ kind, label, parts: [, call] }) =>
    kind === 'other' && label === 'fixture' && call?.kind === 'call' ? call : undefined,
  fixtureAsFunction({ kind, label, parts: [run, option] }) {
    const [parameters, body] =
      kind === 'other' && label === 'fixture' && !option && run?.label === 'generator' ? run.parts : [];
    const last = body?.parts.at(-1);
    if (!parameters || !body || last?.kind !== 'exit' || last.label !== 'yield') return undefined;
    return meaning('function', '', [parameters, { ...body, parts: body.parts.with(-1, { ...last, label: 'return' }) }]);
  },
} satisfies Partial<MeaningReader>;
