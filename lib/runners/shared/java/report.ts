import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../../../base/output/words.ts';
import type { ProgramResult } from '../../../repo/project.ts';
import { type TestCase, testCases, type Unit } from '../../../syntax/outline.ts';
import type { Batch, ReportedTest } from '../../runner.ts';
import type { Target } from './targets.ts';

/** A test as a build tool names it. */
export interface JavaCase extends Pick<ReportedTest, 'outcome' | 'message' | 'retried'> {
  /** The folder of its module. */
  readonly module: string;
  readonly className: string;
  /** The class that was run, which differs where a suite or an heir leads to that one. */
  readonly suite: string;
  readonly name: string;
}

/** `adds`, `adds(int)`, `adds(int)[1]` or `adds[0: one]`. Surefire 2 has braces for the parentheses. */
const METHOD = /^([\p{L}\p{N}_$]+)(?:\([^)]*\)|\{[^}]*\})?(?: ?\[(.*)\].*)?$/su;
const OF_CLASS = /^(|classMethod|initializationError|executionError)$/;

const outerOf = (className: string): string => className.replace(/(?<=[^.])\$.*/, '');
const chainOf = (className: string): string[] => className.replace(/.*\./, '').split(/(?<=.)\$/);

/** The classes of a file that a report may mean, each with those around it. Surefire 3.5 gives a class's display name. */
function chainsFor({ outline, classes }: Target, { className, suite }: JavaCase): string[][] {
  const own = chainOf(className);
  if (classes.includes(outerOf(className))) return [own];
  const shownOf = ({ title = '', shownAs }: Unit): string => shownAs ?? title.replaceAll('_', ' ');
  const fitting = (outline ? testCases(outline) : []).flatMap(({ chain }) =>
    chain.slice(0, -1).flatMap((unit, at) => {
      const path = chain.slice(0, at + 1);
      const isMeant = [shownOf(unit), path.map(shownOf).join(' ')].includes(oneLine(className));
      return isMeant ? path.map(({ title }) => title).join('$') : [];
    }),
  );
  if (fitting.length > 0) return [...new Set(fitting)].map(chainOf);
  // A member of a suite keeps its name, and a nested class of a base class runs as part of the heir.
  const isMember = own.length === 1 && /^(\w+\.)+\p{Lu}[\p{L}\p{N}_]*$/u.test(className);
  return [isMember ? own : [...chainOf(suite).slice(0, 1), ...own.slice(1)]];
}

function reported(target: Target, each: JavaCase): ReportedTest[] {
  const [{ file, outline }, { className, name, outcome, message, retried }] = [target, each];
  const chains = chainsFor(target, each);
  const isIn = (chain: readonly string[], { titles }: TestCase): boolean =>
    chain.every((title, at) => titles[at] === title);
  const inside = (outline ? testCases(outline) : []).filter((test) => chains.some((chain) => isIn(chain, test)));
  if (OF_CLASS.test(name) || name === className) {
    const around = `the setup or teardown of ${className}`;
    if (outcome === 'failed')
      return chains.map((chain) => ({ file, titles: chain.length > 1 ? chain : [], outcome, message, around }));
    return outcome === 'skipped' ? inside.map(({ titles }) => ({ file, titles, outcome, message })) : [];
  }
  const [, method, row] = METHOD.exec(name) ?? [];
  const direct = inside.filter(({ titles }) => chains.some(({ length }) => titles.length === length + 1));
  const written = direct.filter(({ unit }) => unit.title === method);
  const meant = written.length > 0 ? written : direct.filter(({ unit }) => unit.shownAs === oneLine(name));
  const all = meant.length > 0 ? meant.map(({ titles }) => titles) : [[...(chains[0] ?? []), method ?? name]];
  return [...new Map(all.map((titles) => [titles.join(), titles])).values()].map((titles) => ({
    file,
    titles,
    row,
    outcome,
    message,
    retried,
  }));
}

/** The tests of a batch among those that its build ran. A failure of any other accounts for the exit code. */
export function testsAmong({ root }: Batch, targets: readonly Target[], cases: readonly JavaCase[]): ReportedTest[] {
  const byClass = new Map(
    targets.flatMap((target) => target.classes.map((name) => [`${target.module.folder} ${name}`, target])),
  );
  return cases.flatMap((each) => {
    const target = [each.className, each.suite]
      .map((name) => byClass.get(`${each.module} ${outerOf(name)}`))
      .find(Boolean);
    if (target) return reported(target, each);
    const { className, name, outcome, message } = each;
    return outcome === 'failed'
      ? [{ file: join(root, each.module, className), titles: [name || className], outcome, message }]
      : [];
  });
}

/** After a JVM has ended, no class can be sure to have been reported whole. */
export const endedEarly = (targets: readonly Target[], message: string): ReportedTest[] =>
  targets.map(({ file }) => ({ file, titles: [], outcome: 'failed', around: 'the JVM of the tests', message }));

/** What a tool printed, with paths from the project's root. */
export const linesOf = ({ root }: Batch, { stdout, stderr }: ProgramResult): string[] =>
  stripVTControlCharacters(`${stdout}\n${stderr}`)
    .replaceAll(`${root}/`, '')
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line.trim() !== '');
