import { readFileSync } from 'node:fs';
import { oneLine } from '../../../base/output/words.ts';
import { extensionOf } from '../../../base/paths.ts';
import { reader } from '../../../languages/javascript/outline/dialect.ts';
import { argumentsOf, calleeName, isCall, optionOf } from '../../../languages/javascript/outline/nodes.ts';
import { titleOf } from '../../../languages/javascript/outline/test-calls.ts';
import { codeReader } from '../../../languages/outlines.ts';
import { decode } from '../../../repo/snapshot.ts';
import { findAll } from '../../../syntax/tree.ts';
import type { Batch, ReportedTest } from '../../runner.ts';

async function markedTitles({ project }: Batch, file: string): Promise<string[]> {
  const text = decode(readFileSync(file));
  if (!text.includes('expectFailure')) return [];
  const code = (await codeReader(project, reader))(text, extensionOf(file));
  return ('root' in code ? findAll(code.root, isCall) : []).flatMap((call) => {
    const args = argumentsOf(call);
    const byOption = args.some((arg) => (optionOf(arg, 'expectFailure')?.value ?? 'false') !== 'false');
    return byOption || (args[0] && calleeName(call) === 'expectFailure') ? (titleOf(text, args)?.title ?? []) : [];
  });
}

/** Bun and Deno report `expectFailure` of `node:test` as a plain pass, so only the file's code shows it. */
export async function withExpectedFailures(
  batch: Batch,
  tests: readonly ReportedTest[],
  files = batch.files,
): Promise<ReportedTest[]> {
  const marked = new Map<string, string[]>();
  for (const file of files) marked.set(file, await markedTitles(batch, file));
  const isMarked = ({ file, titles }: ReportedTest): boolean =>
    titles.some((title) => marked.get(file)?.includes(oneLine(title)));
  return tests.map((test) =>
    test.outcome === 'passed' && isMarked(test) ? { ...test, outcome: 'expected-failure' } : test,
  );
}
