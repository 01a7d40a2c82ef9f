import { folderOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { commandLines, holdsCommands, isAtTheRoot } from '../shared/python/command-files.ts';
import { shellWords } from '../shared/shell-words.ts';

/** A command of the project's that runs doctests. */
export interface Command {
  readonly program: string;
  readonly folder: string;
  readonly args: readonly string[];
}

const START = /(?:^|[\s"'/])(?:py\.?test(?=\s.*--doctest-(?:modules|glob))|-m (doctest))\s(.*)/;

function commandsIn(text: string): Omit<Command, 'folder'>[] {
  return commandLines(text).flatMap((line) => {
    const [, program = 'pytest', rest] = START.exec(line) ?? [];
    if (rest === undefined) return [];
    const plain = (rest.split(/&&|[;|]/)[0] as string).replace(/\{posargs:?([^}]*)\}/g, '$1').replace(/["']/g, '');
    return { program, args: shellWords(plain.replace(/[\]),\s]+$/, '')).filter((word) => !/[${}]/.test(word)) };
  });
}

/** Doctests are often run by a flag that only tox, make or the CI passes. */
export function doctestCommands(project: Project, snapshot: Snapshot, paths: readonly string[]): Command[] {
  const files = paths.filter(holdsCommands);
  const found = derive(project.cache, snapshot, 'doctest-commands', files, commandsIn, { maxBytes: 2e6, value: [] });
  return [...found].flatMap(([file, commands]) =>
    commands.map((command) => ({ ...command, folder: isAtTheRoot(file) ? '' : folderOf(file) })),
  );
}
