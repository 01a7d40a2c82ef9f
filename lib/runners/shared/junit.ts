import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { JunitCase } from '../../../schemas/junit.ts';
import { decode } from '../../repo/snapshot.ts';
import type { Batch, RunnerFailure } from '../runner.ts';

/** The cases in those of the reports that exist, or nothing if none does. */
export async function readJunit(
  { project }: Batch,
  paths: readonly string[],
): Promise<JunitCase[] | RunnerFailure | undefined> {
  const texts = paths.filter(existsSync).map((path) => [path, decode(readFileSync(path))] as const);
  const written = texts.filter(([, text]) => text.trim() !== '');
  if (written.length === 0) return undefined;
  const { parse } = await project.schemas.junit();
  const cases: JunitCase[][] = [];
  for (const [path, text] of written) {
    const parsed = parse(text);
    if (!parsed.ok)
      return {
        failure: `the report ${basename(path)} is not JUnit XML`,
        detail: parsed.problems.map(({ line, message }) => `line ${line}: ${message}`),
        fix: 'Run the test command by hand, and look at the report that it writes.',
      };
    cases.push(parsed.value);
  }
  return cases.flat();
}
