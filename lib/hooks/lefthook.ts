import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeAtomically } from '../store/atomic-write.ts';
import { appendBlock, readScript, removeBlocks, writeScript } from './blocks.ts';
import { COMMITTED_HOOKS, HOOKS, type HookName, readsInput, SHIM, TROTH_FOLDER } from './names.ts';

// lefthook rewrites the files in .git/hooks at will, so troth joins its config, by way of `extends`.

const EXTENSION = `${TROTH_FOLDER}/lefthook.yml`;
const OWNER = 'hooks';

const ARGUMENTS: Partial<Record<HookName, number>> = {
  'prepare-commit-msg': 3,
  'commit-msg': 1,
  'post-merge': 1,
  'post-rewrite': 1,
};

export function findLefthookConfig(top: string): string | undefined {
  return ['lefthook', '.lefthook', '.config/lefthook']
    .flatMap((name) => ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((extension) => join(top, `${name}.${extension}`)))
    .find((path) => existsSync(path));
}

/** Whether the hook that git runs from a folder is lefthook's. */
export function lefthookRuns(folder: string, hook: HookName): boolean {
  return readScript(join(folder, hook))?.includes('call_lefthook') ?? false;
}

function command(hook: HookName): string[] {
  const args = Array.from({ length: ARGUMENTS[hook] ?? 0 }, (_, index) => ` "{${index + 1}}"`).join('');
  return [
    `${hook}:`,
    '  commands:',
    '    ~troth:',
    `      run: 'sh ${COMMITTED_HOOKS}/${hook}${args} # {files}'`,
    `      files: echo ${COMMITTED_HOOKS}/${SHIM}`,
    ...(readsInput(hook) ? ['      use_stdin: true'] : []),
  ];
}

/** Gives what is left for the user to do, if anything. */
export function joinLefthook(top: string): string | undefined {
  const heading = [
    '# Written by `troth init`. The ~ makes lefthook run troth after the other commands.',
    '# Without `files`, it would skip troth whenever it sees no staged or pushed file itself.',
  ];
  writeAtomically(join(top, EXTENSION), `${[...heading, ...HOOKS.flatMap(command)].join('\n')}\n`);
  const path = findLefthookConfig(top) ?? join(top, 'lefthook.yml');
  const config = readScript(path);
  if (config?.includes(EXTENSION)) return undefined;
  const isYaml = /\.ya?ml$/.test(path);
  if (isYaml && !/^(["']?extends\b|\{|\.\.\.)/m.test(config ?? '')) {
    writeScript(path, appendBlock(config, OWNER, ['extends:', `  - ${EXTENSION}`]));
    return undefined;
  }
  const [, above, indent] = /(^[\s\S]*^extends: *\r?\n)( *)- /m.exec(config ?? '') ?? [];
  if (!isYaml || !above) return `add ${EXTENSION} to "extends" in ${basename(path)}; until then no gate runs`;
  writeScript(path, appendBlock(above, OWNER, [`${indent}- ${EXTENSION}`]) + config?.slice(above.length));
  return undefined;
}

export function extendsTroth(top: string): boolean {
  return readScript(findLefthookConfig(top) ?? '')?.includes(EXTENSION) ?? false;
}

/** Gives the files that it changed. */
export function leaveLefthook(top: string): string[] {
  const [path, extension] = [findLefthookConfig(top), join(top, EXTENSION)];
  if (!existsSync(extension)) return [];
  rmSync(extension);
  if (!path) return [extension];
  const rest = removeBlocks(readScript(path) as string, OWNER);
  if (rest === undefined) rmSync(path);
  else writeScript(path, rest);
  return [extension, path];
}
