import { digest } from '../../../base/digest.ts';
import type { Code, Reference } from '../../../syntax/outline.ts';
import type { JavaUnit } from '../traits.ts';
import { JUNIT_CHECK, libraryOf, namesIn } from './names.ts';
import { isTypeName } from './nodes.ts';

/**
 * An import for each name that the file takes from elsewhere, whether it names it in an import, has it on demand, shares
 * its package or spells it in full. Those of test libraries are part of the code that uses them.
 */
export function importUnits(
  code: Code,
  units: readonly JavaUnit[],
  qualified: ReadonlyMap<string, Reference>,
  lineAt: (offset: number) => number,
): JavaUnit[] {
  const { imports, stars, importOf, isFromLibrary } = namesIn(code);
  const unitFor = (name: string, specifier: string, place: Partial<JavaUnit> = {}): JavaUnit => ({
    role: 'import',
    scope: -1,
    digest: digest(name),
    line: 1,
    endLine: 0,
    uses: [],
    declares: [name],
    modules: [{ specifier, name }],
    ...place,
  });
  const written = imports
    .filter(({ name, specifier }) => name !== '*' && !libraryOf(specifier))
    .map(({ name, specifier, node: { start, end } }) =>
      unitFor(name, specifier, { start, end, line: lineAt(start), endLine: lineAt(end - 1) }),
    );
  const declared = new Set(units.flatMap(({ declares = [] }) => declares));
  const free = [...new Set(units.flatMap(({ uses }) => uses.map((use) => use.split('.')[0] as string)))].filter(
    (name) => !declared.has(name) && !importOf(name) && !qualified.has(name),
  );
  const hasBases = units.some(({ bases }) => bases);
  const implied = free.flatMap((name) => {
    const isType = /^\p{Lu}/u.test(name) && (isTypeName(name) || stars.length === 0);
    const isSpare = isFromLibrary(name) || (!isType && hasBases && !JUNIT_CHECK.test(name)) || undefined;
    return (isType ? [name] : stars.map(({ specifier }) => specifier)).map((from) => unitFor(name, from, { isSpare }));
  });
  const inFull = [...qualified].filter(([name, { specifier }]) => importOf(name)?.specifier !== specifier);
  return [...written, ...implied, ...inFull.map(([name, { specifier }]) => unitFor(name, specifier))];
}
