import { folderOf, nameOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { shellWords } from '../shared/shell-words.ts';

/** A command of the project's that runs doctests. */
export interface Command {
  readonly program: string;
  readonly folder: string;
  readonly args: readonly string[];
}

const BESIDE_THE_CODE = /^(tox\.ini|tox\.toml|noxfile\.py|pyproject\.toml|(GNU)?[mM]akefile|[jJ]ustfile)$/;
const AT_THE_ROOT = /^(\.github\/workflows\/[^/]+|\.gitlab-ci\.yml|\.travis\.yml|scripts\/test[\w.-]*)$/;
const START = /(?:^|[\s"'/])(?:py\.?test(?=\s.*--doctest-(?:modules|glob))|-m (doctest))\s(.*)/;

function commandsIn(text: string): Omit<Command, 'folder'>[] {
  // A command may go on over several lines, or be a list of words as in a noxfile.
  const lines = text
    .replace(/\\\r?\n/g, ' ')
    .replace(/["'],\s*["']/g, ' ')
    .split('\n');
  return lines.flatMap((line) => {
    const [, program = 'pytest', rest] = (!/^\s*#/.test(line) && line.length < 2000 && START.exec(line)) || [];
    if (rest === undefined) return [];
    const plain = (rest.split(/&&|[;|]/)[0] as string).replace(/\{posargs:?([^}]*)\}/g, '$1').replace(/["']/g, '');
    return { program, args: shellWords(plain.replace(/[\]),\s]+$/, '')).filter((word) => !/[${}]/.test(word)) };
  });
}

/** Doctests are often run by a flag that only tox, make or the CI passes. */
export function doctestCommands(project: Project, snapshot: Snapshot, paths: readonly string[]): Command[] {
  const files = paths.filter((path) => BESIDE_THE_CODE.test(nameOf(path)) || AT_THE_ROOT.test(path));
  const found = derive(project.cache, snapshot, 'doctest-commands', files, commandsIn, { maxBytes: 2e6, value: [] });
  return [...found].flatMap(([file, commands]) =>
    commands.map((command) => ({ ...command, folder: AT_THE_ROOT.test(file) ? '' : folderOf(file) })),
  );
}
