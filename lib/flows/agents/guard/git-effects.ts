import { resolve } from 'node:path';
import { shellWord } from '../../../base/output/words.ts';
import { type Effect, isOption, type Scope, skip } from './effects.ts';
import { untrackedEffects } from './untracked-effects.ts';

const GLOBAL_WITH_VALUE = /^(-[cC]|--(git-dir|work-tree|namespace|config-env|attr-source))$/;
const LONG_WITH_VALUE =
  'message file author date template trailer cleanup fixup squash reuse-message reedit-message push-option'.split(' ');
/** These commit or push, and run no hook. */
const PLUMBING = ['commit-tree', 'fast-import', 'send-pack', 'http-push'];
/** After these, "--no-verify" can only be a text to look for or to store. */
const TEXTUAL = /^(grep|log|show|diff|blame|config|notes|tag|stash|shortlog|rev-list|help)$/;

/** A setting that moves the hooks, or that brings in a file which may. */
export const movesHooks = (key: string): boolean => /^(core\.hookspath|include(if\..*)?\.path|hook\..+)$/i.test(key);

function settingEffects(key: string, value: string, scope: Scope): Effect[] {
  if (movesHooks(key)) return skip(`setting ${key}`);
  const alias = /^alias\.(.+)$/i.exec(key)?.[1];
  if (!alias) return [];
  const line = value.startsWith('!') ? value.slice(1) : `git ${value}`;
  const effects = scope.script(line);
  scope.aliases.set(alias, line);
  return effects;
}

function configEffects(args: readonly string[], scope: Scope): Effect[] {
  const words = args.filter((arg, at) => !/^(-f|--file|--type)$/.test(args[at - 1] ?? '') && !isOption(arg));
  const verb = /^(get|set|unset|list|(remove|rename)-section)$/.test(words[0] ?? '') ? words.shift() : undefined;
  const [key = '', value] = words;
  const has = (action: RegExp): boolean =>
    [`--${verb}`, ...args].some((arg) => isOption(arg) && action.test(arg.slice(2)));
  if (has(/^(get|list)/)) return [];
  if (has(/-section$/)) return /^core$/i.test(key) ? skip('removing the section that holds core.hooksPath') : [];
  if (has(/^unset/)) return movesHooks(key) ? skip(`unsetting ${key}`) : [];
  return value === undefined ? [] : settingEffects(key, value, scope);
}

/** The option that skips the hooks, if it is not the value of another. Git takes any start of a long option. */
function skippingOption(verb: string, args: readonly string[]): string | undefined {
  for (let at = 0; at < args.length && args[at] !== '--'; at++) {
    const arg = args[at] as string;
    if (arg.startsWith('--no-v') && '--no-verify'.startsWith(arg)) return arg;
    if (/^--./.test(arg)) at += Number(arg.length > 3 && LONG_WITH_VALUE.some((name) => name.startsWith(arg.slice(2))));
    else if (isOption(arg)) {
      const [, flags = '', taker = '', value] = /^-([^mFcCtuS]*)(.?)(.*)$/s.exec(arg) ?? [];
      if (flags.includes('n') && (verb === 'commit' || verb === 'am')) return arg;
      if (value === '' && (verb === 'commit' ? /[mFcCt]/ : /[mF]/).test(taker)) at++;
    }
  }
  return undefined;
}

export function gitEffects(words: readonly string[], scope: Scope): Effect[] {
  const effects: Effect[] = [];
  let [at, cwd] = [0, scope.cwd];
  for (; isOption(words[at] ?? ''); at++) {
    const word = words[at] as string;
    const [option, value = ''] = GLOBAL_WITH_VALUE.test(word) ? [word, words[++at]] : word.split(/=(.*)/s);
    const [key = '', setting = ''] = value.split(/=(.*)/s);
    if (option === '-C') cwd = resolve(cwd, value);
    if (option === '-c' || option === '--config-env') effects.push(...settingEffects(key, setting, scope));
  }
  const [verb = '', ...args] = words.slice(at);
  const aliased = scope.aliases.get(verb);
  if (aliased !== undefined) {
    // Git lets no alias stand for itself.
    scope.aliases.delete(verb);
    effects.push(...scope.script([aliased, ...args.map(shellWord)].join(' ')));
    scope.aliases.set(verb, aliased);
    return effects;
  }
  if (PLUMBING.includes(verb)) return skip(`git ${verb}`);
  if (verb === 'config') effects.push(...configEffects(args, scope));
  const hiding = verb === 'update-index' && args.find((arg) => /^--(assume-u|skip-w)/.test(arg));
  const option = hiding || (TEXTUAL.test(verb) ? undefined : skippingOption(verb, args));
  if (option) effects.push(...skip(`git ${verb} ${option}`));
  if (verb === 'rm' || verb === 'mv')
    for (const path of args) if (!isOption(path)) effects.push({ kind: 'remove', path: resolve(cwd, path) });
  if (verb === 'clean' || verb === 'stash')
    return [...effects, ...untrackedEffects(verb, args, { cwd, env: scope.env })];
  if (/^(rebase|submodule|bisect)$/.test(verb))
    for (const [index, arg] of args.entries()) {
      if (arg.startsWith('--exec=')) effects.push(...scope.script(arg.slice('--exec='.length)));
      if (/^(-x|--exec|foreach|run)$/.test(arg)) effects.push(...scope.script(args.slice(index + 1).join(' ')));
    }
  return effects;
}
