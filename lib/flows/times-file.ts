import { existsSync, readFileSync } from 'node:fs';
import { compareText } from '../base/collections.ts';
import { TrothError } from '../base/errors.ts';
import { decode } from '../base/text.ts';
import { affectedBy } from '../gates/affected.ts';
import { isRunnable } from '../records/manual.ts';
import { writeAtomically } from '../repo/atomic-write.ts';
import type { Change } from '../repo/change.ts';
import { requireParsed } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { keyOf } from '../runs/select-files.ts';
import { secondsOf } from '../runs/times.ts';

/** A job that went on without the file would split the tests in another way than the rest, and leave some unrun. */
export async function readTimes({ schemas }: Project, path: string): Promise<Record<string, number>> {
  if (!existsSync(path)) throw new TrothError(`${path} does not exist`, 'troth check --all --save-times FILE');
  return requireParsed(path, (await schemas['test-times']()).parse(decode(readFileSync(path))));
}

export async function saveTimes(project: Project, change: Change, path: string): Promise<void> {
  const { specified, suite } = await affectedBy(project, change);
  const entries = [...specified.filter(isRunnable), ...suite.keys()]
    .map((each) => [each.test?.file ?? '', Number(secondsOf(project, keyOf(each)).toFixed(2))] as const)
    .sort(([a], [b]) => compareText(a, b));
  writeAtomically(path, (await project.schemas['test-times']()).format(Object.fromEntries(entries)));
}
