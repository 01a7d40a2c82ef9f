import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bun } from '../bun/bun.ts';
import { deno } from '../deno/deno.ts';
import type { Batch, Report, Runner } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { globFor } from '../shared/javascript/glob-for.ts';
import { runWithJournal } from '../shared/javascript/journal.ts';
import { NODE } from '../shared/javascript/programs.ts';
import { flagsOf, type TestScript, testScript } from '../shared/javascript/test-script.ts';

const LOADING = [
  '--import',
  '--require',
  '-r',
  '--loader',
  '--experimental-loader',
  '--conditions',
  '-C',
  '--env-file',
  '--test-global-setup',
  '--test-timeout',
  '--unhandled-rejections',
];

/** The flags in the project's test script that decide how its tests load, such as `--import tsx`. */
function loaderFlags(script: TestScript): string[] {
  const flags = flagsOf(
    script,
    LOADING,
    /^--(experimental-(?!test-(coverage|isolation))|expose-|env-file-if|(test-force-exit|throw-deprecation)$)/,
  );
  const program = script.words.find((word) => /^(node|tsx)$/.test(word));
  return program === 'tsx' ? ['--import', 'tsx', ...flags] : flags;
}

/** `bun run` puts a link to Bun on the path under the name of Node. */
function lacksNode({ project, settings }: Batch): boolean {
  if (settings.program || NODE === process.execPath) return false;
  return !(project.env.PATH ?? project.env.Path ?? '')
    .split(delimiter)
    .flatMap((folder) => [join(folder, 'node'), join(folder, 'node.exe')])
    .some((path) => existsSync(path) && realpathSync(path) !== realpathSync(process.execPath));
}

/** Bun and Deno have a `node:test` of their own. Node's flags mean nothing to them, and Node denies a test nothing. */
function runWithoutNode(batch: Batch, { env }: TestScript): Promise<Report> {
  const [adapter, args] = process.versions.bun
    ? [bun, []]
    : [deno, ['--allow-all', '--no-check', '--unstable-detect-cjs']];
  const run: Batch['run'] = (_program, words, own, files) =>
    batch.run(process.execPath, words, { ...env, ...own }, files);
  return adapter.run({ ...batch, settings: { ...batch.settings, args }, run });
}

/** From version 21, Node reads each file argument as a glob. */
async function spellerFor(batch: Batch): Promise<(file: string) => string> {
  if (!batch.files.some((file) => /[[*?({]/.test(file))) return String;
  const { stdout } = await batch.run(NODE, ['--print', 'process.versions.node'], {}, []);
  return Number.parseInt(stdout, 10) > 20 ? (file) => globFor(file) : String;
}

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const script = testScript(batch.cwd, runner);
  if (lacksNode(batch)) return runWithoutNode(batch, script);
  const args = [
    `--require=${batch.probe('node-test-exit-preload.cjs')}`,
    `--require=${batch.probe('node-test-preload.cjs')}`,
    ...(batch.settings.args ?? loaderFlags(script)),
    '--test',
    `--test-reporter=${pathToFileURL(batch.probe('node-test-reporter.mjs')).href}`,
  ];
  const spell = await spellerFor(batch);
  return runWithJournal(batch, {
    name: 'node --test',
    parts: inParts(batch.files, spell),
    start: (files) => batch.run(NODE, [...args, ...files.map(spell)], script.env, files),
  });
}
