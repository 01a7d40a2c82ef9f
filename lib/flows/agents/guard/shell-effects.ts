import { join, resolve } from 'node:path';
import { shellWord } from '../../../base/output/words.ts';
import type { Environment } from '../../../repo/git/git.ts';
import type { Dialect } from '../event.ts';
import { patchedPaths } from '../read-event.ts';
import { type Effect, isOption, type Scope, skip } from './effects.ts';
import { foundBy, touchedBy } from './file-effects.ts';
import { gitEffects } from './git-effects.ts';
import { topAbove } from './guarded-paths.ts';
import {
  commandsInCode,
  INTERPRETER,
  isTrothScript,
  POWERSHELL,
  programOf,
  SHELL,
  WATCHED,
  WRAPPER,
} from './programs.ts';
import { printedBy, readScript, type ShellCommand, TOP, UNKNOWN } from './shell-syntax.ts';
import { trothEffects } from './troth-effects.ts';
import { variableEffects } from './variable-effects.ts';

const KEYWORD = /^([!{}.]|if|then|elif|else|do|while|until|builtin)$/;
const SETS_VARIABLES =
  /^(export|declare|typeset|local|readonly|set|setx|setenv|set-item|si|new-item|.*setenvironmentvariable)$/;
/** `HUSKY=0 npm ci` is a usual way to install, and a test may read `SKIP`. */
const MAKES_NO_COMMIT = /^(\w+=\S* )*(npm|pnpm|yarn|bun) (ci|i|install|test)( |$)/;
const MAX_DEPTH = 12;

/** What a script would do, by reading it. It does not see into the files that the script runs. */
export function shellEffects(script: string, dialect: Dialect, folder: string, env: Environment): Effect[] {
  const variables = new Map(
    Object.entries({ HOME: env.HOME ?? '~', PWD: '.', CLAUDE_PROJECT_DIR: env.CLAUDE_PROJECT_DIR ?? '.' }),
  );
  const [aliases, shellAliases] = [new Map<string, string>(), new Map<string, string[]>()];
  let [cwd, depth] = [folder, 0];

  const earlier: string[] = [];

  function absolute(typed: string): string {
    const path = typed.replaceAll('\\', '/').replace(/^~(?=\/|$)/, env.HOME ?? '~');
    const isFromTop = path.startsWith(TOP) || (path.startsWith(UNKNOWN) && /^.\/\.(git\/hooks|husky)/.test(path));
    return isFromTop ? join(topAbove(cwd) ?? cwd, path.slice(1)) : resolve(cwd, path);
  }

  const changing = (kind: 'write' | 'remove', paths: readonly string[] = []): Effect[] =>
    paths.filter((path) => path !== '' && !path.startsWith('/dev/')).map((path) => ({ kind, path: absolute(path) }));

  function ofScript(text: string, own: Dialect = 'sh'): Effect[] {
    if (depth >= MAX_DEPTH) return skip('a command that is nested too deep to read');
    depth++;
    const effects = readScript(text, own, variables).flatMap((command) => [
      ...changing('write', command.outputs),
      ...ofWords(command.words, command),
    ]);
    depth--;
    return effects;
  }

  /** What comes down the pipe, as words: a text, or the files that a listing names. */
  function pipedWords({ pipedFrom }: ShellCommand): string[] {
    const [program = '', ...args] = pipedFrom?.words ?? [];
    if (program === 'find') return foundBy(args);
    if (/^(ls|dir|gci|gi|get-(child)?item)$/i.test(program)) return args.filter((arg) => !isOption(arg));
    return printedBy(pipedFrom)?.split(/\s+/) ?? [];
  }

  function ofWrapped(program: string, args: readonly string[], command: ShellCommand): Effect[] {
    if (program === 'command' && /^-[vV]$/.test(args[0] ?? '')) return [];
    if (/^(npm|pnpm|yarn|bun)$/.test(program)) {
      if (args.some((arg) => /^--(no-commit-hooks|commit-hooks=false)$/.test(arg))) return skip('--no-commit-hooks');
      const verb = args.find((arg) => !isOption(arg)) ?? '';
      const removed =
        /^(uninstall|remove|rm|un|r)$/.test(verb) && args.find((arg) => /^(troth|husky|lefthook)$/.test(arg));
      if (removed) return skip(`removing the package ${removed}`);
      if (/^(uninstall|install|add|i|view|info|test)$/.test(verb)) return [];
    }
    const given =
      program === 'start-process'
        ? args.filter((arg) => !/^-[A-Z]\w{3}/.test(arg)).flatMap((arg) => arg.split(/[, ]/))
        : args;
    const start = given.findIndex((arg) => {
      const name = programOf(arg);
      const isKnown = [WATCHED, WRAPPER, SHELL, POWERSHELL, INTERPRETER].some((kind) => kind.test(name));
      return !isOption(arg) && !arg.includes('=') && (isKnown || Object.keys(touchedBy(name, given)).length > 0);
    });
    const own = start === -1 ? given : given.slice(0, start);
    const added = program === 'xargs' ? [...pipedWords(command), ...command.inputs] : [];
    return [
      ...own.flatMap(variableEffects),
      ...given.flatMap((arg, at) =>
        /^(env|npx)$/.test(program) && /^-[Sc]$/.test(given[at - 1] ?? '') && at <= own.length ? ofScript(arg) : [],
      ),
      ...(start === -1 ? [] : ofWords([...given.slice(start), ...added], command)),
    ];
  }

  function ofShell(
    program: string,
    args: readonly string[],
    command: ShellCommand,
    input: readonly string[],
  ): Effect[] {
    if (POWERSHELL.test(program)) {
      const encoded = args.find((_, at) => /^-(e|ec|enc\w*)$/i.test(args[at - 1] ?? ''));
      const line = args.slice(args.findIndex((arg) => /^[-/](c|k|command)$/i.test(arg)) + 1).join(' ');
      const texts = encoded ? [Buffer.from(encoded, 'base64').toString('utf16le')] : [line, ...input];
      return texts.flatMap((text) => ofScript(text, 'powershell'));
    }
    const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
    const start = args.findIndex((arg, at) => at > flag && !isOption(arg));
    const [first, ...rest] = start === -1 ? [] : args.slice(start);
    const before = cwd;
    const passed = rest.slice(1).map(shellWord).join(' ');
    const effects =
      first === undefined
        ? input.flatMap((text) => ofScript(text))
        : flag === -1
          ? ofWords([first, ...rest], command)
          : ofScript(first.replace(/"?\$[@*1]"?/g, () => passed));
    cwd = before;
    return effects;
  }

  function ofWords(words: readonly string[], command: ShellCommand): Effect[] {
    const [first, ...args] = words;
    if (first === undefined) return [];
    if (KEYWORD.test(first)) return ofWords(args, command);
    if (/^(\$env:)?\w+=/i.test(first) && !(first.endsWith('=') && first.startsWith('$')))
      return [...(MAKES_NO_COMMIT.test(args.join(' ')) ? [] : variableEffects(first)), ...ofWords(args, command)];
    if (/^\$env:/i.test(first)) return variableEffects(words.join(''));
    const aliased = shellAliases.get(first);
    if (aliased && aliased[0] !== first) {
      shellAliases.delete(first);
      const effects = ofWords([...aliased, ...args], command);
      shellAliases.set(first, aliased);
      return effects;
    }
    const program = programOf(first);
    const input = [...command.inputs, printedBy(command.pipedFrom) ?? []].flat();
    const scope: Scope = { cwd, env, aliases, script: ofScript };
    if (program === 'git') return gitEffects(args, scope);
    if (program.startsWith('git-')) return gitEffects([program.slice('git-'.length), ...args], scope);
    if (program === 'troth') return trothEffects(args);
    if (isTrothScript(first)) return trothEffects([program, ...args]);
    if (/^(husky|lefthook|pre-commit)$/.test(program))
      return args[0] === 'uninstall' ? skip(`${program} uninstall`) : [];
    if (/^python/.test(program) && args.join(' ') === '-m pre_commit uninstall') return skip('pre-commit uninstall');
    if (program === 'eval') return ofScript(args.join(' '));
    if (program === 'apply_patch') return changing('write', [...args, ...input].flatMap(patchedPaths));
    if (SHELL.test(program) || POWERSHELL.test(program)) return ofShell(program, args, command, input);
    if (/^(popd|pop-location)$/.test(program) || (program === 'cd' && args[0] === '-')) {
      cwd = earlier.pop() ?? folder;
      return [];
    }
    if (/^(cd|pushd|chdir|sl|(set|push)-location)$/.test(program)) {
      if (program.startsWith('push')) earlier.push(cwd);
      cwd = absolute(args.find((arg) => !isOption(arg)) ?? '.');
      return [];
    }
    if (program === 'alias')
      return args.flatMap((arg) => {
        const [name = '', line = ''] = arg.split(/=(.*)/s);
        shellAliases.set(name, line.split(' '));
        return ofScript(line);
      });
    const operands = args.filter((arg) => !isOption(arg));
    const assignments = SETS_VARIABLES.test(program) ? [...operands, operands.join(',').split(/,+/, 2).join('=')] : [];
    const code = INTERPRETER.test(program)
      ? [...args.filter((_, at) => /^(-[cep]|--eval|eval)$/.test(args[at - 1] ?? '')), ...input]
      : [];
    const executed = program === 'find' ? args.findIndex((arg) => /^-(exec|ok)(dir)?$/.test(arg)) : -1;
    const { removed, written } = touchedBy(program, operands.length === 0 ? [...args, ...pipedWords(command)] : args);
    return [
      ...assignments.flatMap(variableEffects),
      ...code.flatMap(commandsInCode).flatMap((text) => ofScript(text)),
      ...(WRAPPER.test(program) && code.length === 0 ? ofWrapped(program, args, command) : []),
      ...(executed === -1
        ? []
        : ofWords(
            args.slice(executed + 1).flatMap((arg) => (arg === '{}' ? foundBy(args) : arg)),
            command,
          )),
      ...changing('remove', removed),
      ...changing('write', written),
    ];
  }

  return ofScript(script, dialect);
}
