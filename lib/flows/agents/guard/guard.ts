import { pathFrom } from '../../../base/paths.ts';
import type { Environment } from '../../../repo/git/git.ts';
import { type AgentEvent, type Answer, WAYS_OUT } from '../event.ts';
import type { Effect } from './effects.ts';
import { pathJudge } from './guarded-paths.ts';
import { shellEffects } from './shell-effects.ts';

/** A tool call as the guard reads it. This needs no project, so that most calls are answered before troth has loaded. */
export interface Reading {
  /** How it gets around the hooks, if it does. */
  readonly skips: string | undefined;
  readonly declares: boolean;
  /** The absolute paths that it is seen to change. */
  readonly paths: readonly string[];
}

function effectsOf({ call }: AgentEvent, env: Environment): Effect[] {
  if (call.kind === 'shell') return shellEffects(call.script, call.dialect, call.folder, env);
  if (call.kind === 'edit') return call.paths.map((path) => ({ kind: 'write', path }));
  return call.kind === 'declare' ? [{ kind: 'declare' }] : [];
}

export function readCall(event: AgentEvent, env: Environment): Reading {
  const effects = effectsOf(event, env);
  const changes = effects.filter((effect) => 'path' in effect);
  const judge =
    changes.length > 0
      ? pathJudge([event.cwd, env.CLAUDE_PROJECT_DIR || event.cwd], env.HOME ?? env.USERPROFILE)
      : undefined;
  const kinds = changes.map(({ kind, path }) => judge?.(path, kind === 'remove'));
  const hookFile = changes[kinds.indexOf('hooks')]?.path;
  return {
    skips:
      effects.find((effect) => 'how' in effect)?.how ??
      (hookFile && `changing ${pathFrom(event.cwd, hookFile) || '.'}`),
    declares: kinds.includes('intent') || effects.some(({ kind }) => kind === 'declare'),
    paths: changes.map(({ path }) => path),
  };
}

/** Whether an event can be answered with silence from its reading alone. */
export function isHarmless({ moment }: AgentEvent, { skips, declares, paths }: Reading): boolean {
  if (moment === 'before-tool') return !skips && !declares;
  return moment === 'after-tool' && !declares && paths.length === 0;
}

const DECLARING = 'declare that a test, a behavior or a gate is meant to change';

export function answerBeforeTool({ canAsk }: AgentEvent, { skips, declares }: Reading): Answer {
  const deny = (...sentences: string[]): Answer => ({ action: { kind: 'deny', text: sentences.join(' ') } });
  if (skips)
    return deny(
      `troth refused this: ${skips} would skip or change the hooks that check this project's tests, which only the person may do.`,
      WAYS_OUT,
    );
  if (!declares) return {};
  if (canAsk) {
    const text = `troth: the agent wants to ${DECLARING}. Allow it only if you agree. If not, the agent can mend the code, or tell you why the test looks wrong.`;
    return { action: { kind: 'ask', text } };
  }
  return deny(
    `troth refused this: only the person may ${DECLARING}, and a hook cannot ask them here.`,
    WAYS_OUT,
    'If they agree, they can declare it in their own terminal with:  troth intent',
  );
}
