import { lines, table } from '../../../lib/base/output/words.ts';
import { COMMON_OPTIONS, formatsOf, isList, usageName } from './arguments.ts';
import type { Command, CommandTable, Option, Verb } from './command.ts';

export function optionUsage(name: string, option: Option): string {
  const value = option.positional || option.type === 'flag' ? '' : ` ${option.value ?? name.toUpperCase()}`;
  return `${usageName(name, option)}${value}${isList(option) ? '…' : ''}`;
}

export function optionHelp(option: Option): string {
  return option.choices ? `${option.help}: ${option.choices.join(', ')}` : option.help;
}

export function usageLine(commandName: string, verbName: string, verb: Verb): string {
  const shown = Object.entries(verb.options).filter(([, option]) => option.required || option.positional);
  const words = shown.map(([name, option]) =>
    option.required ? optionUsage(name, option) : `[${optionUsage(name, option)}]`,
  );
  return ['troth', commandName, verbName, ...words, '[options]'].filter(Boolean).join(' ');
}

export function verbHelp(commandName: string, verbName: string, verb: Verb): string {
  const format = { ...COMMON_OPTIONS.format, help: formatsOf(verb).join(', ') };
  const rows = Object.entries<Option>({ ...verb.options, ...COMMON_OPTIONS, format }).map(([name, option]) => [
    optionUsage(name, option),
    optionHelp(option),
  ]);
  return lines(
    verb.summary,
    '',
    `Usage: ${usageLine(commandName, verbName, verb)}`,
    '',
    table(rows, '  '),
    '',
    'Example:',
    `  ${verb.example}`,
  );
}

export function commandHelp(name: string, command: Command): string {
  const only = command.verbs[''];
  if (only) return verbHelp(name, '', only);
  const verbs = Object.entries(command.verbs);
  return lines(
    command.summary,
    '',
    `Usage: troth ${name} <verb> [options]`,
    '',
    table(
      verbs.map(([verbName, verb]) => [verbName, verb.summary]),
      '  ',
    ),
    '',
    'Example:',
    `  ${verbs[0]?.[1].example}`,
    '',
    `For a verb's options: troth ${name} <verb> --help`,
  );
}

/** In the order of a change. */
const EVERY_DAY = ['status', 'context', 'check', 'intent', 'prove', 'wrap-up'];

const GROUPS: Readonly<Record<string, readonly string[]>> = {
  'Setting up': ['init', 'doctor', 'uninstall', 'completions'],
  'Specs and tests': ['spec', 'verify-intent', 'verify-links', 'behavior-graph', 'behavior-runner'],
  'Decisions and review': ['adr', 'principles', 'review', 'contradictions', 'drift', 'report'],
  'Docs and knowledge': ['docs', 'knowledge', 'doctrine', 'code-graph'],
  Security: ['security', 'security-resolver', 'dependency-check'],
  'Generated files': ['sync', 'undo'],
  'For agents': ['mcp', 'agent-hook'],
};

export async function overview(commands: CommandTable): Promise<string> {
  const rows = await Promise.all(
    EVERY_DAY.map(async (name) => [name, (await commands[name]?.())?.default.summary ?? '']),
  );
  return lines(
    'troth keeps a repository true to its stated intent.',
    '',
    'Usage: troth <command> [verb] [options]',
    '',
    'On a normal day:',
    table(rows, '  '),
    '',
    'The rest:',
    table(
      Object.entries(GROUPS).map(([group, names]) => [group, names.join(', ')]),
      '  ',
    ),
    '',
    'Example:',
    '  troth check --base main',
    '',
    'Exit 0: fine. Exit 1: a fact blocks. Exit 2: could not check, or bad usage.',
    "For a command's verbs and options: troth <command> --help",
  );
}
