import { append, compareText, groupBy, sortedUnique } from '../../../base/collections.ts';
import { folderOf, nameOf } from '../../../base/paths.ts';
import { type CodeGraph, loadGraph } from '../../../graph/code-graph.ts';
import { MAX_SOURCE_BYTES } from '../../../languages/contract.ts';
import { asObject, readConfig } from '../../../languages/javascript/imports/config-json.ts';
import { isProductFile } from '../../../languages/product-code.ts';
import { derive } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { readText, type Snapshot } from '../../../repo/snapshot.ts';
import { detectRunners, RUNNERS } from '../../../runners/runners.ts';
import { type SourceFacts, scanSourceFacts } from './source-facts.ts';

/** What can be said of a project without asking anyone. */
export interface Facts {
  readonly graph: CodeGraph;
  /** Every file but tests, examples and what is vendored. */
  readonly files: readonly string[];
  readonly sources: ReadonlyMap<string, SourceFacts>;
  /** The files that import each outside package, the most used package first. */
  readonly packages: readonly (readonly [name: string, importers: readonly string[]])[];
  readonly commands: readonly (readonly [command: string, runs: string])[];
  /** The files that read or declare each environment variable. Values are never looked at. */
  readonly variables: ReadonlyMap<string, readonly string[]>;
  readonly tests: readonly (readonly [runner: string, folders: readonly string[]])[];
  readonly versions: readonly (readonly [file: string, wanted: string])[];
}

async function commandsOf(project: Project, snapshot: Snapshot): Promise<Facts['commands']> {
  const lockfiles = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
  const manager = Object.entries(lockfiles).find(([file]) => snapshot.files.has(file))?.[1] ?? 'npm';
  const read = (path: string) => readConfig(project, snapshot, path);
  const listed = (prefix: string, entries: unknown): [string, string][] =>
    Object.entries(asObject(entries)).flatMap(([name, runs]) =>
      typeof runs === 'string' ? [[`${prefix} ${name}`, runs]] : [],
    );
  const targets = (readText(snapshot, 'Makefile') ?? '').matchAll(/^([A-Za-z][\w-]*):(?!=).*(?:\r?\n\t@?(.*))?/gm);
  return [
    ...listed(`${manager} run`, (await read('package.json'))?.scripts),
    ...listed('deno task', ((await read('deno.json')) ?? (await read('deno.jsonc')))?.tasks),
    ...Array.from(targets, ([, name, runs = '']): [string, string] => [`make ${name}`, runs]),
  ];
}

async function versionsOf(project: Project, snapshot: Snapshot): Promise<Facts['versions']> {
  const engines = Object.entries(asObject((await readConfig(project, snapshot, 'package.json'))?.engines));
  const pins = {
    '.nvmrc': /\S+/,
    '.node-version': /\S+/,
    '.python-version': /\S+/,
    'pyproject.toml': /^requires-python.*/m,
    'go.mod': /^go \S+/m,
    'Cargo.toml': /^rust-version.*/m,
  };
  return [
    ...engines.map(([name, range]) => ['package.json', `${name} ${range}`] as const),
    ...Object.entries(pins).flatMap(([file, pattern]) =>
      (pattern.exec(readText(snapshot, file) ?? '') ?? []).map((wanted) => [file, wanted] as const),
    ),
  ];
}

async function testsOf(project: Project, snapshot: Snapshot): Promise<Facts['tests']> {
  const files = [...snapshot.files.keys()].filter((path) => RUNNERS.some((adapter) => adapter.isTestFile(path)));
  const detected = groupBy(await detectRunners(project, snapshot, files.sort()), ([, adapter]) => adapter?.name);
  return [...detected].flatMap(([runner, found]) =>
    runner ? [[runner, sortedUnique(found.map(([file]) => folderOf(file).split('/')[0] || '.'))] as const] : [],
  );
}

export async function gatherFacts(project: Project, snapshot: Snapshot): Promise<Facts> {
  const graph = await loadGraph(project, snapshot);
  const files = [...snapshot.files.keys()].filter(isProductFile).sort();
  const code = files.filter((path) => (graph.files.get(path)?.language ?? 'asset') !== 'asset');
  const sources = derive(project.cache, snapshot, 'source-facts', code, scanSourceFacts, {
    maxBytes: MAX_SOURCE_BYTES,
    value: scanSourceFacts(''),
  });
  const [packages, variables] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const [file, facts] of sources) {
    for (const name of facts.variables) append(variables, name, file);
    for (const to of new Set(graph.files.get(file)?.imports.map((edge) => edge.to))) {
      if (/^external:(?!node:|\.\/)/.test(to)) append(packages, to.slice('external:'.length), file);
    }
  }
  for (const file of files.filter((path) => /^\.env\.(example|sample|template|dist)$/.test(nameOf(path)))) {
    for (const [, name] of (readText(snapshot, file) ?? '').matchAll(/^(?:export )?([A-Z_][A-Z\d_]+) ?=/gm))
      append(variables, name as string, file);
  }
  return {
    graph,
    files,
    sources,
    variables,
    packages: [...packages].sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b)),
    commands: await commandsOf(project, snapshot),
    tests: await testsOf(project, snapshot),
    versions: await versionsOf(project, snapshot),
  };
}
