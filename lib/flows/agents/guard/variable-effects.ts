import { type Effect, skip } from './effects.ts';
import { movesHooks } from './git-effects.ts';

/** `assignment` is `NAME=value`, with PowerShell's `$env:` or without. */
export function variableEffects(assignment: string): Effect[] {
  const [, name = '', value = ''] = /^(?:\$?env:[\\/]?)?(\w+)=(.*)$/is.exec(assignment) ?? [];
  const isOff =
    (/^(TROTH|HUSKY|LEFTHOOK)$/i.test(name) && !/^(1|2|true|)$/.test(value)) ||
    // The pre-commit framework takes a list of hooks in SKIP, so a plain yes is meant for something else.
    (/^SKIP$/i.test(name) && !/^(|\d|true|false|yes|no)$/i.test(value)) ||
    (/^(LEFTHOOK_EXCLUDE|HUSKY_SKIP_HOOKS|TROTH_RUNTIME)$/i.test(name) && !/^(|0|node|bun|deno)$/.test(value)) ||
    (/^GIT_CONFIG_KEY_\d+$/i.test(name) && (movesHooks(value) || /^alias\./i.test(value))) ||
    (/^GIT_CONFIG_PARAMETERS$/i.test(name) && /hookspath|include|alias\./i.test(value)) ||
    (/^GIT_CONFIG(_GLOBAL|_SYSTEM)?$/i.test(name) && value !== '/dev/null');
  return isOff ? skip(`setting ${name}`) : [];
}
