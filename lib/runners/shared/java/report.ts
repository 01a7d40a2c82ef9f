import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { oneLine } from '../../../base/output/words.ts';
import type { ProgramResult } from '../../../repo/project.ts';
import { testCases } from '../../../syntax/outline.ts';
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

function reported({ file, outline, classes }: Target, each: JavaCase): ReportedTest[] {
  const { className, suite, name, outcome, message, retried } = each;
  const own = chainOf(className);
  // A nested class of a base class runs as part of the heir.
  const isInherited =
    !classes.includes(outerOf(className)) && (own.length > 1 || !/^[\p{L}\p{N}_$.]+$/u.test(className));
  const chain = isInherited ? [...chainOf(suite).slice(0, 1), ...own.slice(1)] : own;
  const tests = outline ? testCases(outline) : [];
  const inside = tests.filter(({ titles }) => chain.every((title, at) => titles[at] === title));
  if (OF_CLASS.test(name) || name === className) {
    if (outcome === 'failed') {
      const around = `the setup or teardown of ${className}`;
      return [{ file, titles: chain.length > 1 ? chain : [], outcome, message, around }];
    }
    return outcome === 'skipped' ? inside.map(({ titles }) => ({ file, titles, outcome, message })) : [];
  }
  const [, method, row] = METHOD.exec(name) ?? [];
  const isWritten = inside.some(({ titles }) => titles.length === chain.length + 1 && titles.at(-1) === method);
  const [shown, namesake] = isWritten ? [] : inside.filter(({ unit }) => unit.shownAs === oneLine(name));
  const titles = shown && !namesake ? shown.titles : [...chain, method ?? name];
  return [{ file, titles, row, outcome, message, retried }];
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
