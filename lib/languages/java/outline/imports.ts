import { digest } from '../../../base/digest.ts';
import type { Code, Reference, Unit } from '../../../syntax/outline.ts';
import { libraryOf, namesIn } from './names.ts';
import { isTypeName } from './nodes.ts';

/**
 * An import for each name that the file takes from elsewhere, whether it names it in an import, has it on demand, shares
 * its package or spells it in full. Those of test libraries are part of the code that uses them.
 */
export function importUnits(
  code: Code,
  units: readonly Unit[],
  qualified: ReadonlyMap<string, Reference>,
  lineAt: (offset: number) => number,
): Unit[] {
  const { imports, stars, importOf } = namesIn(code);
  const unitFor = (name: string, specifier: string, place: Partial<Unit> = {}): Unit => ({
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
  const isCheck = (name: string): boolean =>
    /^(fail|assert(True|False|That|(Not)?(Null|Equals|Same)|ArrayEquals|Throws))$/.test(name);
  const implied = free.flatMap((name) => [
    ...(/^\p{Lu}/u.test(name) && (isTypeName(name) || stars.length === 0) ? [unitFor(name, name)] : []),
    ...(isTypeName(name) || isCheck(name) ? [] : stars.map(({ specifier }) => unitFor(name, specifier))),
  ]);
  const inFull = [...qualified].filter(([name, { specifier }]) => importOf(name)?.specifier !== specifier);
  return [...written, ...implied, ...inFull.map(([name, { specifier }]) => unitFor(name, specifier))];
}
