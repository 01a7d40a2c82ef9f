// A lockfile of 2,000 packages against 20,000 advisories of a real record's size, one in fifty of the packages affected.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { advisory, npmLock, zip } from '../sandbox/osv.ts';
import { BUNDLE, createFolder, createRepo } from '../sandbox/repo.ts';
import { bareNode, medians, report, troth } from './measure.ts';

const [PACKAGES, ADVISORIES, SOURCES] = [2000, 20_000, 300];
const times = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, index) => make(index));

const lock = npmLock(Object.fromEntries(times(PACKAGES, (index) => [`p${index}`, index % 50 ? '5.0.0' : '1.0.0'])));
lock.packages[''] = { name: 'shop', dependencies: Object.fromEntries(times(40, (index) => [`p${index}`, '*'])) };
for (let index = 0; index < PACKAGES; index++) {
  const needed = times(4, (step) => [`p${(index * (step + 2) + step + 1) % PACKAGES}`, '*']);
  Object.assign(lock.packages[`node_modules/p${index}`] ?? {}, {
    dependencies: Object.fromEntries(needed),
    integrity: 'x'.repeat(95),
  });
}
const sources = times(SOURCES, (index) => [
  `src/f${index}.js`,
  `import 'p${index % 40}';\nimport './f${index >> 1}.js';`,
]);
const repo = createRepo({ 'package-lock.json': lock, ...Object.fromEntries(sources) }).commit();

const records = Object.fromEntries(
  times(ADVISORIES, (index) => {
    const events = ['introduced 0', `fixed 1.${1 + (index % 9)}.0`, 'introduced 2.0.0', `fixed 2.${1 + (index % 7)}.3`];
    const rest = { aliases: [`CVE-2026-${index}`], details: `Details of flaw ${index}. `.repeat(80) };
    return [`GHSA-${index}.json`, JSON.stringify(advisory(`GHSA-${index}`, `npm p${index % 8000}`, events, rest))];
  }),
);
const databases = {
  zip: createFolder({ 'all.zip': zip(records) }).path('all.zip'),
  folder: createFolder(records).root,
};

function peakMegabytes(args: readonly string[]): number {
  const probe = createFolder({ 'peak.cjs': "process.on('exit', () => console.error(process.resourceUsage().maxRSS))" });
  const { stderr } = repo.run(process.execPath, ['-r', probe.path('peak.cjs'), join(BUNDLE, 'troth.cjs'), ...args]);
  return Math.round(Number(stderr.trim().split('\n').at(-1)) / 1024);
}

for (const [kind, path] of Object.entries(databases)) {
  const args = ['dependency-check', '--db', path];
  const run = troth(args, { cwd: repo.root, exit: 1 });
  rmSync(repo.path('.git/troth'), { recursive: true, force: true });
  const start = performance.now();
  const coldPeak = peakMegabytes(args);
  const cold = performance.now() - start;
  const { node, warm } = medians({ node: bareNode, warm: run });
  report(`2,000 packages, 20,000 advisories in a ${kind}, indexed`, warm, node, 20);
  report('  the first run, which indexes them', cold, node);
  const peak = peakMegabytes(args);
  console.log(
    `  peak memory: ${peak} MB indexed, ${coldPeak} MB at first  target 400 MB: ${peak <= 400 ? 'met' : 'MISSED'}`,
  );
}
