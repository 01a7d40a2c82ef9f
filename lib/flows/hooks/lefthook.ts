import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { COMMITTED_HOOKS, HOOKS, type HookName, readsInput, SHIM, TROTH_FOLDER } from '../../base/vocabulary/hooks.ts';
import { appendBlock, readScript, removeBlocks, writeScript } from './blocks.ts';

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

const HEADING = `# Written by \`troth init\`. The ~ makes lefthook run troth after the other commands.
# Without \`files\`, it would skip troth whenever it sees no staged or pushed file itself.
`;

/** Adds troth's command for a hook, beside whatever the user has put in the file. */
function addCommand(text: string, hook: HookName): string {
  const run = `sh ${COMMITTED_HOOKS}/${hook}`;
  if (text.includes(`${run} `)) return text;
  const args = Array.from({ length: ARGUMENTS[hook] ?? 0 }, (_, index) => ` "{${index + 1}}"`).join('');
  const command = [
    '    ~troth:',
    `      run: '${run}${args} # {files}'`,
    `      files: echo ${COMMITTED_HOOKS}/${SHIM}`,
    ...(readsInput(hook) ? ['      use_stdin: true'] : []),
    '',
  ].join('\n');
  const section = new RegExp(`^${hook}:\\n((?:(?:[ #].*)?\\n)*?  commands:\\n)?`, 'm');
  if (!section.test(text)) return `${text}${hook}:\n  commands:\n${command}`;
  return text.replace(section, (found, commands) => `${found}${commands ? '' : '  commands:\n'}${command}`);
}

/** What the user has added to troth's file. */
function withoutCommands(text: string): string {
  return text
    .replace(HEADING, '')
    .replace(/^ {4}~troth:\n( {6}.*\n)*/gm, '')
    .replace(/^ {2}commands:\n(?!(\s*#.*\n|\n)* {4})/gm, '')
    .replace(new RegExp(`^(${HOOKS.join('|')}):\\n(?!(\\s*#.*\\n|\\n)* )`, 'gm'), '');
}

function readExtension(top: string): string | undefined {
  return readScript(join(top, EXTENSION))
    ?.replaceAll('\r\n', '\n')
    .replace(/[^\n]$/, '$&\n');
}

/** Gives what is left for the user to do, if anything. */
export function joinLefthook(top: string): string | undefined {
  writeScript(join(top, EXTENSION), HOOKS.reduce(addCommand, readExtension(top) ?? HEADING));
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
  const existing = readExtension(top);
  if (existing === undefined) return [];
  const theirs = withoutCommands(existing);
  if (theirs.trim() !== '') {
    writeScript(extension, theirs);
    return theirs === existing ? [] : [extension];
  }
  rmSync(extension);
  if (!path) return [extension];
  // The key stays if the user has listed another file under it.
  const config = (readScript(path) as string).replace(
    /^(# >>> troth hooks.*\r?\n)(extends:\r?\n)(?=(?:#.*\r?\n|.*\.troth\/lefthook\.yml\r?\n|\r?\n)* *- (?!\.troth\/lefthook))/m,
    '$2$1',
  );
  const rest = removeBlocks(config, OWNER);
  if (rest === undefined) rmSync(path);
  else writeScript(path, rest);
  return [extension, path];
}
