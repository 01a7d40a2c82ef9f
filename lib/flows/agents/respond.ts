import { projectPath } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import type { AgentEvent, Answer } from './event.ts';
import { answerBeforeTool, isHarmless, readCall } from './guard/guard.ts';
import { realPath } from './guard/guarded-paths.ts';

/** How long the end of a turn may spend on tests. The hook's own time-out is a minute more. */
export const TURN_SECONDS = 240;

/** Answers one event. `open` gives the project that the agent works in. */
export async function respond(
  event: AgentEvent,
  env: Project['env'],
  open: () => Project,
  seconds: number,
): Promise<Answer> {
  const { moment, session } = event;
  if (env.TROTH === '0') return moment === 'turn-end' ? { notice: 'troth: TROTH=0, so nothing was checked' } : {};
  if (moment === 'turn-end') return (await import('./turn/end.ts')).endTurn(open(), event, seconds);
  if (moment === 'turn-start') {
    await (await import('./turn/start.ts')).startTurn(open(), session);
    return {};
  }
  const reading = readCall(event, env);
  if (isHarmless(event, reading)) return {};
  if (moment === 'before-tool') {
    const answer = answerBeforeTool(event, reading);
    // The question is put even if it cannot be noted. The end of the turn then names the record.
    if (answer.action?.kind === 'ask')
      await import('./turn/after-tool.ts').then(({ noteAsking }) => noteAsking(open(), session)).catch(() => {});
    return answer;
  }
  const [project, { afterEdit, noteConsent }] = [open(), await import('./turn/after-tool.ts')];
  if (reading.declares) await noteConsent(project, session);
  const isInside = reading.paths.some((path) => projectPath(project.root, realPath(path)) !== undefined);
  return isInside ? afterEdit(project, session) : {};
}
