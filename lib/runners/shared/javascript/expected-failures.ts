import { readFileSync } from 'node:fs';
import { memoize } from '../../../base/collections.ts';
import { decode } from '../../../repo/snapshot.ts';
import type { ReportedTest } from '../../runner.ts';

const TITLE = /(?<quote>['"`])(?<title>(?:\\.|(?!\k<quote>)[^\\\n]){1,500})\k<quote>/.source;
const BY_OPTION = new RegExp(`\\(\\s*${TITLE}\\s*,\\s*\\{[^{}]*\\bexpectFailure\\b(?!\\s*:\\s*false)`, 'g');
const BY_METHOD = new RegExp(`\\.expectFailure\\(\\s*${TITLE}`, 'g');

function markedTitles(file: string): Set<string> {
  const text = decode(readFileSync(file));
  const matches = text.includes('expectFailure') ? [...text.matchAll(BY_OPTION), ...text.matchAll(BY_METHOD)] : [];
  return new Set(matches.map(({ groups }) => (groups?.title ?? '').replace(/\\(.)/g, '$1')));
}

/** Bun and Deno report `expectFailure` of `node:test` as a plain pass, so only the file's text shows it. */
export function withExpectedFailures(tests: readonly ReportedTest[], files: readonly string[]): ReportedTest[] {
  const marked = memoize(markedTitles);
  const isMarked = ({ file, titles }: ReportedTest): boolean =>
    files.includes(file) && titles.some((title) => marked(file).has(title));
  return tests.map((test) =>
    test.outcome === 'passed' && isMarked(test) ? { ...test, outcome: 'expected-failure' } : test,
  );
}
