import { availableParallelism } from 'node:os';
import { joinPath, nameOf } from '../../base/paths.ts';
import { parseJson } from '../../base/text.ts';
import { readText } from '../../repo/snapshot.ts';
import type { Runner, SetUp } from '../runner.ts';
import { commandIn } from '../shared/javascript/test-script.ts';

/** mocha's own workers report only when a file is over, so troth starts as many plain processes. */
export function workers(
  { snapshot, folder, settings, configuration }: SetUp,
  runner: Runner,
): Record<string, string>[] {
  const { scripts = {}, mocha = {} } = Object(parseJson(readText(snapshot, joinPath(folder, 'package.json')) ?? ''));
  const configs = configuration
    .filter((path) => nameOf(path).startsWith('.mocharc'))
    .map((path) => readText(snapshot, path));
  const options = [...(settings?.args ?? commandIn(scripts, runner).words), JSON.stringify(mocha), ...configs].join(
    ' ',
  );
  if (!/(^|\s)(-p|--parallel)(\s|$)|\bparallel["']?\s*:\s*true/.test(options)) return [];
  // A global set-up is to run once, and may be in any file that the options name.
  const named = options
    .match(/[\w./-]+/g)
    ?.flatMap((word) => ['', '.js', '.cjs', '.mjs', '.ts'].map((end) => joinPath(folder, word + end)));
  if (named?.some((path) => snapshot.files.has(path) && readText(snapshot, path)?.includes('mochaGlobal'))) return [];
  const [, jobs] = /(?:-j|\bjobs)["']?[\s:=]+(\d+)/.exec(options) ?? [];
  const length = Math.min(availableParallelism(), jobs ? Number(jobs) : availableParallelism() - 1);
  return Array.from({ length }, (_, index) => ({ MOCHA_WORKER_ID: String(index) }));
}
