import { runTimeImports } from '../graph/run-time-imports.ts';
import type { GuaranteeChange } from '../guarantees/changes.ts';
import { guardedTestsIn } from '../guarantees/unspecified.ts';
import { findTests } from '../languages/locator.ts';
import { readOutline, readOutlines } from '../languages/outlines.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import { processOf } from '../runs/company.ts';
import { lastName } from '../runs/functions/calls.ts';
import { readTables } from '../runs/functions/tables.ts';
import type { Outline } from '../syntax/outline.ts';

// What a test file changes in another module stays changed for the files that follow it in its process.

/** A line that sets a member, or changes a list or a map. `path` leads to that from a variable. */
interface Write {
  readonly path: readonly string[];
  readonly isMember: boolean;
}

function writeOf(spelled: string): Write {
  return { path: spelled.split('.').filter(Boolean), isMember: !spelled.endsWith('.') };
}

const declaredIn = ({ units }: Outline): string[] =>
  units.flatMap(({ role, scope, declares = [], exports = [] }) =>
    role !== 'import' && scope === -1 ? [...declares, ...exports] : [],
  );

/** The module of the project that has what a file writes to, with its name there: a value of the tests, or any function. */
async function homeOf(project: Project, head: Snapshot, file: string, { path, isMember }: Write) {
  const { units = [] } = (await readOutline(project, head, file)) ?? {};
  const bringers = units.filter(({ declares, modules }) => modules && declares?.includes(path[0] as string));
  const specifiers = bringers.flatMap(({ modules = [] }) => modules.map(({ specifier }) => specifier));
  const imports = await runTimeImports(project, head, [file]);
  const modules = imports
    .edges(file)
    .flatMap(({ specifier, to }) => (specifiers.includes(specifier) && head.files.has(to) ? to : []));
  const isSupport = await testCodeMatcher(project, [head]);
  for (const [module, outline] of await readOutlines(project, head, modules.filter(isSupport))) {
    const name = path.findLast((each) => declaredIn(outline).includes(each));
    if (name) return { module, name };
  }
  const loaded = isMember ? modules.flatMap((each) => [...imports.closure(each).keys()]) : [];
  for (const [module, { functions }] of await readTables(project, head, loaded))
    if (functions.some((each) => lastName(each) === path.at(-1))) return { module, name: path.at(-1) as string };
  return undefined;
}

/**
 * The tests of later files that use what a file now writes to. `spelled` is the way to that, with a last dot if it is
 * changed within. `writesIn` finds such spellings in any text.
 */
export async function borrowersOf(
  project: Project,
  { base, head }: Change,
  file: string,
  spelled: string,
  writesIn: (text: string) => string[],
): Promise<GuaranteeChange[]> {
  const [write, now] = [writeOf(spelled), await guardedFiles(project, head, [base, head])];
  const later = [...(await guardedFiles(project, base, [base, head]))].filter(
    ([path, adapter]) => path > file && now.has(path) && processOf(path, adapter) === processOf(file, now.get(file)),
  );
  const home = later.length > 0 && (await homeOf(project, head, file, write));
  if (!home) return [];
  const { module, name } = home;
  const sets = (code: string): string[] => writesIn(code).filter((each) => writeOf(each).path.includes(name));
  const text = readText(head, file) ?? '';
  // A second write puts it back, and tests that set it themselves are used to finding it changed.
  if (sets(text).length > 1) return [];
  const paths = later.map(([path]) => path);
  const imports = await runTimeImports(project, head, paths);
  const loaded = paths.flatMap((path) => [...imports.closure(path).keys()]);
  const isSupport = await testCodeMatcher(project, [head]);
  const setsToo = (path: string): boolean =>
    path !== file && path !== module && sets(readText(head, path) ?? '').length > 0;
  if ([...new Set([...paths, ...loaded.filter(isSupport)])].some(setsToo)) return [];
  const files = new Map(later.filter(([path]) => imports.closure(path).has(module)));
  const outlines = await readOutlines(project, head, files.keys());
  // A name that was imported by itself keeps its old value when its module's is set.
  const isOwnName = write.isMember && name === write.path.at(-1);
  const lines = text.split('\n');
  const line = lines.findIndex((each) => sets(each).length > 0);
  return (await guardedTestsIn(project, base, files)).flatMap((behavior): GuaranteeChange[] => {
    const { file: own = '', fragment = '' } = behavior.test ?? {};
    const outline = outlines.get(own);
    const [{ unit } = {}] = outline ? findTests(outline, fragment) : [];
    const first = isOwnName && own !== module ? 1 : 0;
    if (!unit?.uses.some((use) => use.split('.').includes(name, first))) return [];
    return [
      {
        behavior,
        successor: behavior,
        file,
        line: line + 1,
        causes: [file],
        verdict: 'weaker',
        evidence: `${file} now changes ${name} of ${module}, which it uses, and does not put it back`,
        rule: 'test-changed',
        message: 'the test code around it changed',
        lines: async () => [`+ ${lines[line]?.trim()}`],
      },
    ];
  });
}
