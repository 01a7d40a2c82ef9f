import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { memoize } from '../../base/collections.ts';
import { foldersAbove, joinPath } from '../../base/paths.ts';
import { perSnapshot, readText, type Snapshot } from '../../repo/snapshot.ts';
import { lazily, type Runner } from '../runner.ts';
import { bySections } from '../shared/harness/sections.ts';
import { statsOf } from '../shared/installed.ts';

const FOR_TESTS = /^\[(\[\s*test\s*\]|\s*profile\.(test|dev)\b|\s*(target\..*\.)?dev-dependencies\b)/;

const isWorkspaceIn = perSnapshot((_: undefined, snapshot: Snapshot) =>
  memoize((folder: string) => /^\s*\[\s*workspace\b/m.test(readText(snapshot, joinPath(folder, 'Cargo.toml')) ?? '')),
);

/** The root of a workspace, since which features a crate has depends on the others that are built with it. */
function packageOf(snapshot: Snapshot, file: string): string {
  const folders = foldersAbove(file).filter((folder) => snapshot.files.has(joinPath(folder, 'Cargo.toml')));
  return (folders.length > 1 ? folders.find(isWorkspaceIn(undefined, snapshot)) : undefined) ?? folders[0] ?? '';
}

/** The `cargo` of rustup stays the same when a toolchain is chosen or updated. The names of its libraries hold a hash. */
const toolchainFiles: Runner['toolchainFiles'] = ({ RUSTUP_HOME, HOME }) => {
  const home = RUSTUP_HOME || join(HOME ?? homedir(), '.rustup');
  const folder = join(home, 'toolchains');
  const names = statsOf(folder)?.isDirectory() ? readdirSync(folder).sort() : [];
  return [
    join(home, 'settings.toml'),
    ...names.flatMap((name) => ['bin', 'lib'].map((each) => join(folder, name, each))),
  ];
};

export const cargoTest: Runner = {
  name: 'cargo-test',
  isTestFile: () => false,
  searcher: { among: /(^|\/)Cargo\.toml$/, load: () => import('./search.ts') },
  packages: [],
  program: 'cargo',
  toolchainFiles,
  configFiles: /^(Cargo\.(toml|lock)|rust-toolchain(\.toml)?|\.?insta\.yaml)$/,
  configPaths: /(^|\/)\.cargo\/config(\.toml)?$/,
  buildFiles: {
    names: /^Cargo\.toml$/,
    load: async () => ({ ...bySections(FOR_TESTS), ignoresFailures: (await import('./insta.ts')).acceptsAnySnapshot }),
  },
  joinsOutput: true,
  needsCopy: (cwd) => !existsSync(join(cwd, 'Cargo.lock')),
  packageOf,
  companions: async (project, snapshot, file) => (await import('./inputs.ts')).inputsOf(project, snapshot, file),
  run: lazily(() => import('./run.ts')),
  trials: () => import('./series.ts'),
};
