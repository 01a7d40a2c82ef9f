import { TrothError } from '../lib/base/errors.ts';
import { didYouMean } from '../lib/base/output/closest.ts';
import { VERSION } from './support/build-info.ts';
import { formatsOf, parseWords, splitVerb } from './support/cli/arguments.ts';
import type { Io, Verb } from './support/cli/command.ts';
import { COMMANDS } from './support/cli/commands.ts';
import { toInput } from './support/cli/input.ts';
import { perform } from './support/cli/perform.ts';
import { printError, printResult, say } from './support/cli/print.ts';
import { openProject } from './support/open-project.ts';
import { runIfStarted } from './support/run-script.ts';

const loadHelp = () => import('./support/cli/help.ts');

function show(io: Io, text: string): 0 {
  say(io, 'stdout', text);
  return 0;
}

/** Points a usage error at the help that would have avoided it. */
function asUsage<T>(help: string, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    throw error instanceof TrothError ? new TrothError(error.message, error.fix ?? help) : error;
  }
}

async function runVerb(verb: Verb, args: readonly string[], help: string, io: Io): Promise<number> {
  const words = asUsage(help, () => parseWords(verb, args));
  const formats = formatsOf(verb);
  const format = words.get('format')?.at(-1)?.toLowerCase() ?? 'text';
  if (!formats.includes(format))
    throw new TrothError(`--format cannot be "${format}" here; choose from: ${formats.join(', ')}`, help);
  const project = openProject(io, words.get('project')?.at(-1));
  const input = asUsage(help, () => toInput(verb.options, words, { cwd: io.cwd, root: project.root }));
  return printResult(io, await perform(verb, project, input, io, COMMANDS), format);
}

async function dispatch([name, ...args]: readonly string[], io: Io): Promise<number> {
  if (name === '--version' || name === '-v') return show(io, VERSION);
  if (name === 'help' && args.length > 0) return dispatch([...args, '--help'], io);
  if (name === undefined || ['help', '--help', '-h'].includes(name))
    return show(io, await (await loadHelp()).overview(COMMANDS));
  const load = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!load)
    throw new TrothError(`unknown command "${name}"${didYouMean(name, Object.keys(COMMANDS))}`, 'troth --help');
  const command = (await load()).default;
  const { verb: named, rest } = splitVerb(command, args);
  const verbName = named ?? command.fallback;
  const verb = verbName === undefined ? undefined : command.verbs[verbName];

  if (rest.includes('--help') || rest.includes('-h')) {
    const help = await loadHelp();
    return show(io, named && verb ? help.verbHelp(name, named, verb) : help.commandHelp(name, command));
  }
  const verbs = Object.keys(command.verbs);
  const stray = named === undefined && verbName !== '' ? rest[0] : undefined;
  if (!verb || (stray !== undefined && !stray.startsWith('-'))) {
    const word = stray?.replace(/^--/, '');
    const cause =
      word === undefined || /^(project|dir|format)\b/.test(word)
        ? 'a verb is needed'
        : `unknown verb "${word}"${didYouMean(word, verbs)}`;
    throw new TrothError(`${cause}; ${name} has: ${verbs.join(', ')}`, `troth ${name} --help`);
  }
  return runVerb(verb, rest, ['troth', name, verbName, '--help'].filter(Boolean).join(' '), io);
}

/** Runs one command line and gives its exit code. */
export async function main(args: readonly string[], io: Io): Promise<number> {
  try {
    return await dispatch(args, io);
  } catch (error) {
    const [name = ''] = args;
    const command = Object.hasOwn(COMMANDS, name)
      ? (await COMMANDS[name]?.().catch(() => undefined))?.default
      : undefined;
    if (command?.onError) return command.onError(error, args, io);
    return printError(io, error, /(^| )--format[ =]json( |$)/i.test(args.join(' ')) ? 'json' : 'text');
  }
}

runIfStarted(import.meta.url);
