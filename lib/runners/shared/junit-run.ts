import { mkdtempSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { JunitCase } from '../../../schemas/junit.ts';
import { groupBy } from '../../base/collections.ts';
import { pathFrom } from '../../base/paths.ts';
import type { ProgramResult } from '../../repo/project.ts';
import type { Batch, Report, ReportedTest, RunnerFailure } from '../runner.ts';
import { readJunit } from './junit.ts';
import { holdersOf, isAnonymous, ownersOf } from './junit-owners.ts';
import { noReport } from './reports.ts';

/** `adds`, `adds(int)`, `adds(int)[1]`, `adds(int) [1] x`, or Surefire 2's `adds{int}[1]`. */
const METHOD = /^(\w+)(?:\([^)]*\)|\{[^}]*\})?(?:\[(.*)\]| \[(\d+)\].*)?$/s;
/** Gradle names a row of a parameterised test without its method. */
const BARE_ROW = /^\[\d+\]/;
const NAME_ROWS =
  'The report has several rows of this name and does not say which method each is from. Put the method in their ' +
  'names, as with junit.jupiter.params.displayname.default={displayName} [{index}] {arguments}';

/** When each XML file at or under a path was written. */
function reportsAt(path: string): Map<string, number> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return new Map(stats ? [[path, stats.mtimeMs]] : []);
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.xml'));
  return new Map(names.sort().map((name) => [join(path, name), statSync(join(path, name)).mtimeMs]));
}

export const reportFolder = ({ scratch }: Batch): string => mkdtempSync(join(scratch, 'reports-'));

/** Runs a program that writes JUnit XML. Only reports written during the run count: an old one proves nothing. */
export async function runForJunit(
  batch: Batch,
  place: string,
  run: () => Promise<ProgramResult>,
): Promise<JunitCase[] | RunnerFailure> {
  const before = reportsAt(place);
  const result = await run();
  const fresh = [...reportsAt(place)].filter(([path, time]) => before.get(path) !== time).map(([path]) => path);
  return (result.outcome === 'exited' && (await readJunit(batch, fresh))) || noReport('the test command', result);
}

function reported(each: JunitCase, file: string): ReportedTest {
  const { name, classname, suites, outcome, message, retried, around } = each;
  if (around) return { file, titles: [], outcome, message, around };
  // The runners of .NET may put the class before the method.
  const short = classname && name.startsWith(`${classname}.`) ? name.slice(classname.length + 1) : name;
  const [, title = name, row, index] = METHOD.exec(short) ?? [];
  const owner = classname.split(/[.$+]/).at(-1) as string;
  const isClass = /^\w+$/.test(title) && /^[\w.$+]+$/.test(classname);
  const aliases = [
    name,
    title,
    `${classname} ${title}`,
    `${owner} ${title}`,
    `${owner}.${title}`,
    `${classname.replace(/.*\./, '').replaceAll('$', ' ')} ${title}`,
    `${suites.at(-1)} ${title}`,
  ];
  // mocha's JUnit reporter, which cypress uses, has the title as the class and the full title as the name.
  if (classname && name.endsWith(` ${classname}`)) aliases.push(classname);
  const titles = isClass ? [owner, title] : [name];
  return { file, titles, row: row ?? index, aliases: [...new Set(aliases)], outcome, message, retried };
}

/** Rows that cannot be told apart prove nothing of either method. */
function withoutMergedRows(tests: readonly ReportedTest[]): ReportedTest[] {
  const keyOf = ({ file, titles }: ReportedTest): string => `${file}\0${titles[0]}`;
  const rows = groupBy(
    tests.filter(({ titles }) => BARE_ROW.test(titles[0] ?? '')),
    keyOf,
  );
  return tests.map((test) =>
    test.outcome === 'passed' && (rows.get(keyOf(test))?.length ?? 0) > 1
      ? { ...test, outcome: 'not-run', message: NAME_ROWS }
      : test,
  );
}

/** Whether nothing in a report says which file any of its cases is from. */
export function namesNoFile(cases: readonly JunitCase[], cwd: string, files: readonly string[]): boolean {
  const isNameless = cases.length > 0 && cases.every((each) => isAnonymous(each, cwd));
  return isNameless && ownersOf(cases, cwd, files).files.every((file) => !file);
}

const refusal = (cause: string): RunnerFailure => ({
  failure: `cannot tell which test file a case of the report is from: ${cause}`,
  fix: 'Have the runner write a file attribute on each <testcase>, or name each test file after its class.',
});

/** The tests of `files` in a report. `isTheirs` says that the run was given no other files than these. */
export function testsIn(cases: readonly JunitCase[], cwd: string, files: readonly string[], isTheirs: boolean): Report {
  const [only] = files;
  if (only && files.length === 1 && isTheirs && namesNoFile(cases, cwd, files))
    return withoutMergedRows(cases.map((each) => reported(each, only)));
  const named = ownersOf(cases, cwd, files);
  if (named.doubt) return refusal(named.doubt);
  const placed = new Set(named.files);
  const holders = holdersOf(files.filter((file) => !placed.has(file)));
  const owners = cases.map((each, at): readonly string[] => {
    const file = named.files[at];
    if (file) return [file];
    return !each.around && isAnonymous(each, cwd) ? holders(each) : [];
  });
  const tests = cases.flatMap((each, at): ReportedTest[] => {
    const own = owners[at] as readonly string[];
    if (own.length > 0) return own.map((file) => reported(each, file));
    if (each.outcome !== 'failed') return [];
    // A failure in a file that was not asked for accounts for the exit code.
    const elsewhere = reported({ ...each, around: undefined }, resolve(cwd, each.file ?? each.classname));
    if (!each.around) return isAnonymous(each, cwd) ? [] : [elsewhere];
    const isInside = ({ suites, around }: JunitCase): boolean =>
      !around && each.suites.every((suite, depth) => suites[depth] === suite);
    const inside = cases.flatMap((other, index) => (isInside(other) ? [owners[index] as readonly string[]] : []));
    if (inside.length === 0 && (isTheirs || isAnonymous(each, cwd))) return [reported(each, '')];
    return inside.flat().length > 0 ? [...new Set(inside.flat())].map((file) => reported(each, file)) : [elsewhere];
  });
  const stray = cases.find((each) => !each.file && !each.around);
  if (!only || !stray || tests.some(({ file }) => file === '' || files.includes(file))) return withoutMergedRows(tests);
  return refusal(`"${stray.name}" of the class "${stray.classname}" does not fit ${pathFrom(cwd, only)}`);
}
