import assert from 'node:assert/strict';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BUNDLE } from '../sandbox/repo.ts';
import { bareNode, DOWNLOADS, medians, program, report, run, type Subject, troth } from './measure.ts';

const HOME = join(DOWNLOADS, 'graph');
const PEERS = [
  'oxc-parser@0.163.0',
  'oxc-resolver@11.25.0',
  'dependency-cruiser@17.4.3',
  'madge@8.0.0',
  'typescript@5.9.3',
];
const CORPORA: Readonly<Record<string, string[]>> = {
  'effect@3.22.6': ['src'],
  'three@0.188.0': ['src', 'examples/jsm'],
};
/** `TROTH_BENCH_GRAPH=oxc,scale` runs only those parts, and `madge,three` that peer on that corpus. */
const parts = process.env.TROTH_BENCH_GRAPH?.split(',') ?? ['oxc', 'dependency-cruiser', 'madge', 'impact', 'scale'];

/** A folder that `fill` sets up on the first run. */
function prepared(name: string, fill: (folder: string) => void): string {
  const folder = join(HOME, name);
  if (existsSync(`${folder}.ready`)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  fill(folder);
  writeFileSync(`${folder}.ready`, '');
  return folder;
}

function commitAll(folder: string): void {
  run(folder, 'git', 'init', '--quiet');
  run(folder, 'git', 'add', '--all');
  run(folder, 'git', 'commit', '--quiet', '--message', 'Corpus');
}

const published = (spec: string) =>
  prepared(spec, (folder) => {
    const tarball = join(HOME, run(HOME, 'npm', 'pack', '--silent', spec));
    const members = [...(CORPORA[spec] ?? []), 'package.json'].map((path) => `package/${path}`);
    run(folder, 'tar', 'xzf', tarball, '--strip-components=1', ...members);
    commitAll(folder);
  });

const pathOf = (number: number) =>
  `src/area${Math.floor(number / 500)}/part${Math.floor(number / 25)}/module${number}.ts`;

/** Modules of about 2 kB, each importing five earlier ones and a package. Nearly all of them depend on the first. */
const generated = (size: number) =>
  prepared(`generated-${size}`, (folder) => {
    for (let number = 0; number < size; number++) {
      const others = [number - 1, number - 7, number - 31, number >> 1, ((number * 7919) % (number + 1)) >> 2];
      const imports = [...new Set(others)]
        .filter((other) => other >= 0 && other < number)
        .map((other) => `import { step${other}_0 } from '../../../${pathOf(other).replace('.ts', '.js')}';`);
      const functions = Array.from(
        { length: 8 },
        (_, index) => `/** Step ${index} of module ${number}. */
export function step${number}_${index}(items: readonly string[], limit = ${index}): string {
  const kept = items.filter((item) => /^[a-z]+$/.test(item) && item.length / 2 > limit);
  return join(\`\${kept.length} kept\`, ...kept);
}`,
      );
      const file = join(folder, pathOf(number));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, ["import { join } from 'node:path';", ...imports, ...functions, ''].join('\n'));
    }
    writeFileSync(join(folder, 'tsconfig.json'), '{ "compilerOptions": { "module": "nodenext" } }\n');
    commitAll(folder);
  });

function forget(cwd: string): void {
  for (const path of ['.git/troth/cache', 'knowledge-base']) rmSync(join(cwd, path), { recursive: true, force: true });
}

const coldBuild = (cwd: string) => troth(['code-graph', 'build'], { cwd, before: () => forget(cwd) });

function againstPeers(spec: string): void {
  const cwd = published(spec);
  const peers = prepared('peers', (folder) => {
    writeFileSync(join(folder, 'package.json'), '{}');
    run(folder, 'npm', 'install', '--silent', '--ignore-scripts', ...PEERS);
  });
  const node = (...args: string[]) => program(process.execPath, args, { cwd });
  const bin = (name: string) => join(peers, 'node_modules', '.bin', name);
  const subjects: Record<string, [peer: Subject, rounds: number, limit: number]> = {
    oxc: [node(fileURLToPath(new URL('oxc-graph.mjs', import.meta.url)), peers, join(HOME, 'oxc.json')), 11, 1],
    'dependency-cruiser': [
      node(
        bin('depcruise'),
        '--no-config',
        '--ts-pre-compilation-deps',
        '--output-type',
        'json',
        ...(CORPORA[spec] ?? []),
      ),
      3,
      0.1,
    ],
    madge: [node(bin('madge'), '--json', '--extensions', 'ts,js', ...(CORPORA[spec] ?? [])), 3, 0.1],
  };
  for (const [name, [peer, rounds, limit]] of Object.entries(subjects).filter(([name]) => parts.includes(name))) {
    const times = medians({ troth: coldBuild(cwd), peer }, rounds);
    report(`cold build of ${spec} / ${name}`, times.troth, times.peer, limit);
  }
}

function impactAfterEdit(size: number, limit: number): void {
  const cwd = generated(size);
  const file = pathOf(0);
  coldBuild(cwd)();
  const before = () => appendFileSync(join(cwd, file), '// edited\n');
  const times = medians({ impact: troth(['code-graph', 'impact', file], { cwd, before }), bareNode });
  const uncommitted = medians({ impact: troth(['code-graph', 'impact'], { cwd, before }), bareNode });
  run(cwd, 'git', 'checkout', '--quiet', file);
  report(`impact FILE after one edit, ${size} files / node -e 0`, times.impact, times.bareNode, limit);
  report(`impact of the uncommitted edit, ${size} files / node -e 0`, uncommitted.impact, uncommitted.bareNode, limit);
}

function peakMemory(size: number, limit: number): void {
  const cwd = generated(size);
  const [probe, result] = [join(HOME, 'peak.cjs'), join(HOME, 'peak.txt')];
  writeFileSync(
    probe,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(result)}, String(process.resourceUsage().maxRSS)));`,
  );
  forget(cwd);
  const summary = run(
    cwd,
    process.execPath,
    '--require',
    probe,
    join(BUNDLE, 'troth.cjs'),
    'code-graph',
    'build',
    '--format',
    'json',
  );
  assert.deepEqual([JSON.parse(summary).files, JSON.parse(summary).edges.unresolved], [size, 0]);
  const megabytes = Math.round(Number(readFileSync(result, 'utf8')) / 1024);
  console.log(
    `${`peak memory of a cold build, ${size} files`.padEnd(64)} ${megabytes} MB  target ${limit} MB: ${megabytes <= limit ? 'met' : 'MISSED'}`,
  );
}

mkdirSync(HOME, { recursive: true });
const named = Object.keys(CORPORA).filter((spec) => parts.includes(spec.slice(0, spec.indexOf('@'))));
for (const spec of named.length > 0 ? named : Object.keys(CORPORA)) againstPeers(spec);
if (parts.includes('impact')) {
  impactAfterEdit(1000, 3);
  impactAfterEdit(50_000, 20);
}
if (parts.includes('scale')) {
  const times = medians({ small: coldBuild(generated(5000)), large: coldBuild(generated(50_000)) }, 3);
  report('cold build, 50000 / 5000 files', times.large, times.small, 11);
  peakMemory(1000, 150);
  peakMemory(50_000, 800);
}
