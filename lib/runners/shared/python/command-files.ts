import { nameOf } from '../../../base/paths.ts';

// Where Python projects write down how their tests are run.

const BESIDE_THE_CODE = /^(tox\.ini|tox\.toml|noxfile\.py|pyproject\.toml|(GNU)?[mM]akefile|[jJ]ustfile)$/;
const AT_THE_ROOT =
  /^(\.github\/workflows\/[^/]+|\.gitlab-ci\.yml|\.travis\.yml|\.circleci\/config\.yml|scripts\/test[\w.-]*)$/;

/** Its commands start in the project's root, wherever it lies. */
export const isAtTheRoot = (path: string): boolean => AT_THE_ROOT.test(path);

export const holdsCommands = (path: string): boolean => BESIDE_THE_CODE.test(nameOf(path)) || isAtTheRoot(path);

/** A command may go on over several lines, or be a list of words as in a noxfile. */
export const commandLines = (text: string): string[] =>
  text
    .replace(/\\\r?\n/g, ' ')
    .replace(/["'],\s*["']/g, ' ')
    .split(/\r?\n/)
    .filter((line) => !/^\s*#/.test(line) && line.length < 2000);
