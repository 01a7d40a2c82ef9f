import { folderOf, joinPath } from '../base/paths.ts';
import { testsOf } from '../languages/languages.ts';
import type { Unit } from '../syntax/outline.ts';
import type { GuardedPart, Node } from './part.ts';
import type { TestCode } from './test-code.ts';

const WHAT: Readonly<Record<Unit['role'], string>> = {
  test: 'its test',
  suite: 'a suite around its test',
  effect: 'a hook, mock or set-up step of its test',
  declaration: 'a constant or helper that its test names',
  import: 'an import that its test names',
};

function describe(unit: Unit, file: string): string {
  if (unit.stepPatterns) return 'a step definition of its scenario';
  if (unit.fixture) return 'a fixture of its test';
  return testsOf(file).describe?.(unit) ?? WHAT[unit.role];
}

/** An import that only passes a name on between test files says nothing: a helper may move freely among them. */
function isTransparent(code: TestCode, { file, unit }: Node): boolean {
  const [reference] = unit?.modules ?? [];
  if (unit?.role !== 'import' || (unit.declares ?? unit.exports)?.[0] !== (reference?.name ?? unit.uses[0]))
    return false;
  if (!reference) return true;
  if (testsOf(file).givesGlobals?.test(reference.specifier)) return true;
  const module = code.resolve(file, reference);
  return module.name !== '*' && code.readable(module).length > 0;
}

export function partsOfNode(code: TestCode, node: Node): GuardedPart[] {
  const { file, unit } = node;
  if (!unit) return [code.wholeFile(file, 'a file that its test uses')];
  if (isTransparent(code, node)) return [];
  const { digest, line, endLine, pointers, modules = [] } = unit;
  const stored = modules.filter((reference) => reference.as === 'snapshot');
  const targets = modules
    .filter((reference) => reference.as !== 'snapshot')
    .map((reference) => code.resolve(file, reference));
  const sequence =
    unit.role === 'effect' && !unit.declares ? { name: `${file} ${unit.scope}`, position: node.index } : undefined;
  return [
    { what: describe(unit, file), digest, file, line, endLine, node, targets, pointers, sequence },
    ...stored.map(({ specifier }) => code.wholeFile(joinPath(folderOf(file), specifier), 'its snapshot')),
  ];
}
