import { lines, shellWord } from '../../../lib/base/output/words.ts';
import type { CommandOutline, Flag, VerbOutline } from './outline.ts';

const namedVerbs = (command: CommandOutline): VerbOutline[] => command.verbs.filter((verb) => verb.name !== '');
const names = (items: readonly { name: string }[], prefix = ''): string =>
  items.map(({ name }) => `${prefix}${name}`).join(' ');

/** A `case` pattern for "<command> <verb>". */
const patternOf = (command: CommandOutline, verb: VerbOutline): string =>
  verb.name ? `'${command.name} ${verb.name}'` : `'${command.name} '*`;

function bash(commands: readonly CommandOutline[]): string {
  const verbCase = (command: CommandOutline, verb: VerbOutline): string => {
    const choices = verb.flags.flatMap(({ name, takes }) =>
      typeof takes === 'object' ? [`--${name}) words='${takes.join(' ')}' ;;`] : [],
    );
    return `    ${patternOf(command, verb)}) case $previous in ${choices.join(' ')} *) [[ $current == -* ]] && words='${names(verb.flags, '--')}' ;; esac ;;`;
  };
  return lines(
    '_troth() {',
    '  local current=$2 previous=$3 words=',
    '  if ((COMP_CWORD == 1)); then',
    `    words='${names(commands)}'`,
    '  elif ((COMP_CWORD == 2)) && [[ $current != -* ]]; then',
    '    case $previous in',
    commands
      .filter((command) => namedVerbs(command).length > 0)
      .map((command) => `    ${command.name}) words='${names(namedVerbs(command))}' ;;`),
    '    esac',
    '  fi',
    '  if [[ -z $words ]]; then',
    `    case "\${COMP_WORDS[1]} \${COMP_WORDS[2]}" in`,
    commands.flatMap((command) => command.verbs.map((verb) => verbCase(command, verb))),
    '    esac',
    '  fi',
    '  COMPREPLY=($(compgen -W "$words" -- "$current"))',
    '}',
    'complete -o default -F _troth troth',
  );
}

function zshFlag({ name, help, takes }: Flag): string {
  const action = typeof takes === 'object' ? `(${takes.join(' ')})` : { files: '_files', text: ' ' }[takes ?? 'text'];
  return shellWord(`*--${name}[${help.replace(/[[\]:\\]/g, '\\$&')}]${takes ? `:value:${action}` : ''}`);
}

function zsh(commands: readonly CommandOutline[]): string {
  const described = (items: readonly { name: string; summary: string }[]): string =>
    `items=(${items.map(({ name, summary }) => shellWord(`${name}:${summary}`)).join(' ')})`;
  return lines(
    '#compdef troth',
    '_troth() {',
    '  local -a items',
    '  if ((CURRENT == 2)); then',
    `    ${described(commands)}`,
    '  elif ((CURRENT == 3)) && [[ $words[3] != -* ]]; then',
    '    case $words[2] in',
    commands
      .filter((command) => namedVerbs(command).length > 0)
      .map((command) => `    ${command.name}) ${described(namedVerbs(command))} ;;`),
    '    esac',
    '  fi',
    '  if (($#items)); then',
    '    _describe troth items',
    '    return',
    '  fi',
    '  case "$words[2] $words[3]" in',
    commands.flatMap((command) =>
      command.verbs.map(
        (verb) => `  ${patternOf(command, verb)}) _arguments ${verb.flags.map(zshFlag).join(' ')} '*:file:_files' ;;`,
      ),
    ),
    '  esac',
    '}',
    'if [[ $funcstack[1] == _troth ]]; then _troth "$@"; else compdef _troth troth; fi',
  );
}

function fishCondition(command: CommandOutline, verb: VerbOutline): string {
  const after = `__troth_after troth ${command.name}`;
  const isFallback = verb.name === '' && namedVerbs(command).length > 0;
  return isFallback ? `${after} .; or ${after} "-*"` : `${after} ${verb.name} "*"`;
}

function fish(commands: readonly CommandOutline[]): string {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const word = (condition: string, { name, summary }: { name: string; summary: string }): string =>
    `complete -c troth -f -n '${condition}' -a ${name} -d ${quote(summary)}`;
  const flag = (condition: string, { name, help, takes }: Flag): string => {
    const value =
      typeof takes === 'object'
        ? ` -x -a '${takes.join(' ')}'`
        : { files: ' -r', text: ' -x', none: '' }[takes ?? 'none'];
    return `complete -c troth -n '${condition}' -l ${name}${value} -d ${quote(help)}`;
  };
  return lines(
    'function __troth_after',
    '  string match -q -- "$argv" (string join \' \' -- troth (commandline -opc)[2..-1] .)',
    'end',
    commands.map((command) => word('__troth_after troth .', command)),
    commands.flatMap((command) =>
      namedVerbs(command).map((verb) => word(`__troth_after troth ${command.name} .`, verb)),
    ),
    commands.flatMap((command) =>
      command.verbs.flatMap((verb) => verb.flags.map((each) => flag(fishCondition(command, verb), each))),
    ),
  );
}

export const SHELLS = { bash, zsh, fish };
