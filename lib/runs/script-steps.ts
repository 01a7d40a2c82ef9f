import { folderOf, foldersAbove, joinPath } from '../base/paths.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import type { Runner } from '../runners/runner.ts';
import { RUNNERS } from '../runners/runners.ts';

/** One command of what `npm test` runs. */
export interface Step {
  /** Where it runs. */
  readonly folder: string;
  /** The script that holds it. */
  readonly script: string;
  readonly command: string;
  /** The same for a shell, after any `cd` or `export` that comes before it. */
  readonly line: string;
}

export interface Steps {
  /** Those before the runner that may write files for the tests. */
  readonly preparing: readonly Step[];
  /** The rest, less the runners. */
  readonly others: readonly Step[];
  /** The one that starts the runner. */
  readonly runner?: Step | undefined;
}

type Scripts = Readonly<Record<string, unknown>>;

/** What only sets variables for the command after it. */
const VARIABLES = /^((cross-env|env)\s+)?(\w+=\S*\s+)*/;

const program = (names: RegExp): RegExp =>
  new RegExp(`${VARIABLES.source}((npx|bunx|pnpm( exec)?|yarn)\\s+)?(${names.source})(\\s|$)`);
const JUDGE = program(
  /(vue-)?tsc\b.*--noEmit(?! false)\b.*|eslint|oxlint|tslint|jshint|stylelint|markdownlint|biome|prettier|dprint|xo|standard|tsd|flow|knip|publint|attw|cspell|svelte-check|deno (lint|fmt|check)/,
);
/** Programs that act on more than the project's files, or on nothing. */
const OUTWARD = program(
  /echo|docker|docker-compose|podman|playwright install|(npm|pnpm|yarn|bun) (ci|install|i|audit)/,
);
const IDLE = /^(echo|printf|true|:|exit)(\s[^|&`$]*)?$/;
const CHECKING_SCRIPT = /(^|[:_-])(lint|format|fmt|type-?check)($|[:_-])/;
const BUILDING = /build|compile|bundle|generate|\b(tsc|rollup|webpack|vite|babel|swc|tsup|tsdown|parcel|gulp|make)\b/;
const CALL = /^(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|node --run|pnpm|yarn|npm(?= test$)) ([\w:.-]+)$/;
const SEVERAL = /^(?:npm-run-all|run-s|run-p)((?: [\w:.*-]+)+)$/;
/** Up to an `&&` or `;` that is outside quotes and brackets. */
const COMMAND = /((?:"(?:[^"\\]|\\.)*"|'[^']*'|\([^)]*\)|\\.|&(?!&)|[^&;])+)(?:(;)|&&)?/g;
/** From one of these on, a script cannot be cut into commands. */
const COMPOUND = /(^|[;&|]\s*)(if|for|while|case|\{)\s/;

/** Each command of a script, with any semicolon after it. */
function commandsOf(text: string): (readonly [command: string, semicolon?: string | undefined])[] {
  const at = text.search(COMPOUND);
  const before = at === -1 ? text : (/^.*&&/s.exec(text.slice(0, at + 1))?.[0] ?? '');
  const plain = [...before.matchAll(COMMAND)].map(([, command = '', semicolon]) => [command, semicolon] as const);
  return at === -1 ? plain : [...plain, [text.slice(before.length)]];
}

export const isBuild = ({ script, command }: Step): boolean => BUILDING.test(`${script} ${command}`);

function scriptsOf(snapshot: Snapshot, folder: string): Scripts {
  try {
    return JSON.parse(readText(snapshot, joinPath(folder, 'package.json')) ?? '{}').scripts ?? {};
  } catch {
    // The runner will say what is wrong with it, if it matters.
    return {};
  }
}

function scriptsCalled(command: string, scripts: Scripts): string[] {
  const plain = command.replace(/\s+(-s|--silent|--if-present|-p|--parallel)(?=\s|$)/g, '');
  const names = (CALL.exec(plain) ?? SEVERAL.exec(plain))?.[1]?.trim().split(' ') ?? [];
  return names.flatMap((name) =>
    Object.keys(scripts).filter((own) =>
      name.endsWith('*') ? own.startsWith(name.replace(/\*+$/, '')) : own === name,
    ),
  );
}

/** A script with its `pre` and `post` scripts, and those that it calls, as one list. */
function flatten(scripts: Scripts, folder: string, name: string, callers: readonly string[] = []): Step[] {
  return [`pre${name}`, name, `post${name}`].flatMap((script) => {
    const text = String(scripts[script] ?? '');
    const parts = commandsOf(text);
    let setting = '';
    const end = parts.findIndex(([part]) => /^exit( 0)?$/.test(part.trim()));
    return parts.slice(0, end === -1 ? undefined : end + 1).flatMap(([part, semicolon]): Step[] => {
      const command = part.trim();
      if (/^(cd|export|\.|source)\s/.test(command)) setting += `${command} && `;
      if (command === '' || setting.endsWith(`${command} && `)) return [];
      const called = setting ? [] : scriptsCalled(command, scripts).filter((each) => !callers.includes(each));
      if (called.length > 0) return called.flatMap((each) => flatten(scripts, folder, each, [...callers, name]));
      return [{ folder, script, command, line: `${setting}${command}${semicolon ? '; true' : ''}` }];
    });
  });
}

/** `tsc` may be told in its config, or in one that this extends, to write no code. */
function onlyChecksTypes(snapshot: Snapshot, { folder, line }: Step): boolean {
  const [isPlain, named = '.'] = /^(?:npx )?tsc(?: (?:-p|--project) (\S+))?$/.exec(line) ?? [];
  const seen = new Set<string>();
  const ask = (path: string): boolean => {
    const file = [path, `${path}.json`, joinPath(path, 'tsconfig.json')].find((each) => snapshot.files.has(each));
    if (!file || seen.has(file)) return false;
    seen.add(file);
    const text = (readText(snapshot, file) ?? '').replace(/^\s*\/\/.*/gm, '');
    if (/"emitDeclarationOnly"\s*:\s*true/.test(text)) return true;
    const [, noEmit] = /"noEmit"\s*:\s*(\w+)/.exec(text) ?? [];
    const [, parent] = /"extends"\s*:\s*"(\.[^"]*)"/.exec(text) ?? [];
    return noEmit ? noEmit === 'true' : parent !== undefined && ask(joinPath(folderOf(file), parent));
  };
  return isPlain !== undefined && ask(joinPath(folder, named));
}

/** Whether a step only passes judgment on the code, as a type checker or a linter does. */
export function judgesCode(snapshot: Snapshot, step: Step): boolean {
  // A script that is called with variables stays one step, so that it keeps them.
  const [, called = ''] = CALL.exec(step.command.replace(VARIABLES, '')) ?? [];
  return (
    JUDGE.test(step.command) ||
    ([step.script, called].some((name) => CHECKING_SCRIPT.test(name)) && !OUTWARD.test(step.command)) ||
    onlyChecksTypes(snapshot, step)
  );
}

/** Whether the script of a step goes on to succeed when the step fails, as after `|| true`, a pipe or a `;`. */
function ignoresFailure(snapshot: Snapshot, { folder, script, command }: Step): boolean {
  const text = String(scriptsOf(snapshot, folder)[script] ?? '').replace(/[\s;]+$/, '');
  const unquoted = (part: string): string => part.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '');
  // What a later command does within its own brackets is not about this one.
  const rest =
    unquoted(command) + unquoted(text.slice(text.indexOf(command) + command.length)).replace(/\([^()]*\)/g, '');
  const passesOn = /\$\?|\bpipefail\b|\bset -\w*e|\b(exit [1-9]\d*|false)[\s;)}]*$/.test(unquoted(text));
  return !passesOn && (/\|\||;/.test(rest) || /\||(?<![>&])&(?![>&])/.test(unquoted(command)));
}

const startsRunner = ({ command }: Step): boolean => RUNNERS.some((runner) => runner.command?.test(command));
const startsAny = (step: Step): boolean =>
  startsRunner(step) || RUNNERS.some(({ lastResort }) => lastResort?.command.test(step.command));

/** Whether `npm test` in a folder has stopped starting a runner. A new step that troth does not know may start one. */
function stopsTesting(base: Snapshot, head: Snapshot, folder: string): boolean {
  const [was, is] = [scriptsOf(base, folder), scriptsOf(head, folder)];
  // Without the script, `npm test` fails.
  if (was.test === undefined || is.test === undefined) return false;
  const [before, after] = [flatten(was, folder, 'test'), flatten(is, folder, 'test')];
  const isKnown = (step: Step): boolean =>
    IDLE.test(step.command) ||
    JUDGE.test(step.command) ||
    onlyChecksTypes(head, step) ||
    before.some(({ line }) => line === step.line);
  return before.some(startsAny) && !after.some(startsAny) && after.every(isKnown);
}

type StepAt = readonly [Snapshot, Step | undefined];

/** Why the test script can no longer fail, given the step that starts the runner before and after a change. */
export function scriptLoss([base, old]: StepAt, [head, current]: StepAt): string | undefined {
  if (old && stopsTesting(base, head, old.folder)) return 'the test script no longer starts a runner';
  const isIgnored = current && ignoresFailure(head, current) && !(old && ignoresFailure(base, old));
  return isIgnored ? "the test script now ignores its runner's exit code" : undefined;
}

function stepsIn(snapshot: Snapshot, folder: string, adapter: Runner): Steps {
  const scripts = scriptsOf(snapshot, folder);
  const isOwn = ({ command }: Step): boolean => adapter.command?.test(command) ?? false;
  const test = scripts.test ? flatten(scripts, folder, 'test') : [];
  const elsewhere = Object.keys(scripts)
    .filter((name) => !/watch|debug|update/.test(name) && adapter.command?.test(String(scripts[name])))
    .map((name) => flatten(scripts, folder, name));
  const isTestEnough = test.some(isOwn) || (test.length > 0 && !test.some(startsRunner));
  const all = isTestEnough ? test : (elsewhere[0] ?? test);
  // A runner that is started by a script of the project's own is taken to be the last command.
  const runner = all.find(isOwn) ?? all.find(startsRunner) ?? all.findLast(({ script }) => script !== 'posttest');
  const steps = all.filter((step) => step !== runner && !startsRunner(step));
  const prepares = (step: Step): boolean =>
    all.indexOf(step) < all.indexOf(runner as Step) && !OUTWARD.test(step.command) && !judgesCode(snapshot, step);
  return { preparing: steps.filter(prepares), others: steps.filter((step) => !prepares(step)), runner };
}

/** What `npm test` runs beside the runner, in a package and, where that builds nothing, in the workspace above it. */
export function stepsAround(snapshot: Snapshot, folder: string, adapter: Runner): Steps {
  const folders = adapter.configFiles.test('package.json') ? foldersAbove(joinPath(folder, 'package.json')) : [];
  const found = folders.map((each) => stepsIn(snapshot, each, adapter));
  const preparing = found.find((steps) => steps.preparing.length > 0)?.preparing ?? [];
  const others = found.flatMap((steps) => [...steps.preparing, ...steps.others]);
  const runner = found.find((steps) => steps.runner)?.runner;
  return { preparing, others: others.filter((step) => !preparing.includes(step)), runner };
}
