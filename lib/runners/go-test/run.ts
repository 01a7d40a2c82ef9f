import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, devNull } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import type { Batch, Report } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { writeTrace } from '../shared/crash.ts';
import { noReport } from '../shared/reports.ts';
import { readJsonLines, type Sighting } from '../shared/trace.ts';
import { testNames } from './instrument.ts';
import { runPackage } from './package-run.ts';
import {
  callsC,
  type GoPackage,
  LIST_FIELDS,
  linkedInto,
  type Overlay,
  overlayFor,
  ownPackages,
  readListing,
  sourcesOf,
} from './packages.ts';

const namesIn = (file: string): string[] => testNames(readFileSync(file, 'utf8'));

/** The files that a test binary opened or looked for, from the log that Go keeps for its own test cache. */
function readTestLog(path: string, folder: string): Sighting[] {
  let cwd = folder;
  return (existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []).flatMap((line): Sighting[] => {
    const [, action, name = ''] = /^(\w+) (.*)$/.exec(line) ?? [];
    if (action === 'chdir') cwd = resolve(cwd, name);
    // os/exec looks a program up on PATH, and gives it the null device for a stream that it was not given.
    if (line === 'getenv PATH' || line === `open ${devNull}`)
      return [{ kind: 'unobserved', what: 'starts a child process' }];
    if (action === 'stat') return [{ kind: 'read', what: resolve(cwd, name) }];
    const isFolder = existsSync(`${resolve(cwd, name)}/`);
    return action === 'open' ? [{ kind: 'read', what: resolve(cwd, name, isFolder ? '*' : '') }] : [];
  });
}

async function runTraced(
  batch: Batch,
  files: readonly string[],
  packages: readonly GoPackage[],
  overlay: Overlay,
): Promise<Report> {
  const first = files[0] as string;
  const folder = dirname(first);
  const fileOf = new Map(files.flatMap((file) => namesIn(file).map((name) => [name, file] as const)));
  const log = join(batch.scratch, `${digest(first)}.log`);
  const { report, isWhole, wasPlain } = await runPackage({ batch, files, overlay: overlay.flags, log });
  if ('failure' in report) return report;

  const all = linkedInto(packages, folder);
  const linked = ownPackages(batch, all);
  const compiled = linked.flatMap(({ Dir = '', GoFiles = [] }) => GoFiles.map((name) => join(Dir, name)));
  const trace: Sighting[] = [
    ...files.map((what) => ({ kind: 'test-file' as const, what })),
    ...linked.flatMap(sourcesOf).map((what) => ({ kind: 'read' as const, what })),
    ...compiled.map((what) => ({ kind: 'load' as const, what })),
    { kind: 'ran', what: '', functions: Object.fromEntries(compiled.filter(overlay.has).map((path) => [path, [0]])) },
    ...readTestLog(log, folder),
    ...readJsonLines<Sighting>(`${log}.jsonl`).map((each) =>
      each.kind === 'ran' && each.what ? { ...each, during: fileOf.get(each.what) } : each,
    ),
  ];
  if (all.some(callsC)) trace.push({ kind: 'unobserved', what: 'calls C code' });
  if (wasPlain) trace.push({ kind: 'text', what: '' });
  if (!existsSync(`${log}.jsonl`) || linked.length === 0)
    trace.push({ kind: 'unobserved', what: 'could not be instrumented' });
  else if (!isWhole) trace.push({ kind: 'unobserved', what: 'ends the process' });
  writeTrace(batch, first, trace);
  return report;
}

export async function run(batch: Batch): Promise<Report> {
  const byFolder = groupBy(batch.files, dirname);
  const tags = (batch.settings.args ?? []).filter(
    (arg, at, all) => /^-+tags\b/.test(arg) || /^-+tags$/.test(all[at - 1] ?? ''),
  );
  const packages: GoPackage[] = [];
  for (const folders of inParts([...byFolder.keys()], String)) {
    const listing = await batch.run('go', [
      'list',
      '-e',
      '-deps',
      '-test',
      `-json=${LIST_FIELDS}`,
      ...tags,
      ...folders,
    ]);
    if (listing.exitCode !== 0) return noReport('go test', listing);
    packages.push(...readListing(listing.stdout));
  }
  const overlay = await overlayFor(batch, ownPackages(batch, packages));
  // Each package gets a `go test` of its own, since each needs its own log.
  const waiting = [...byFolder.values()].flatMap((files) => inParts(files, (file) => namesIn(file).join('|'))).values();
  const reports: Report[] = [];
  const work = async (): Promise<void> => {
    for (const files of waiting) reports.push(await runTraced(batch, files, packages, overlay));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return (
    reports.find((report) => 'failure' in report) ?? reports.flatMap((report) => ('failure' in report ? [] : report))
  );
}
