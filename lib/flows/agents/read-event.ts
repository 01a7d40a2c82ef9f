import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { parseJson } from '../../base/text.ts';
import { AGENTS, type AgentName } from './agents.ts';
import { type AgentEvent, type Fields, fieldsOf, firstText, MOMENTS, type Moment, type ToolCall } from './event.ts';

const SHELL_TOOL = /^(bash|shell|powershell|run_shell_command)$/i;
const EDIT_TOOL =
  /^(write|write_file|create|delete|replace|strreplace|(multi|notebook)?edit|str_replace_editor|apply_patch)$/i;
/** In these modes of Claude Code nobody is known to be shown a question. */
const UNATTENDED = ['bypassPermissions', 'dontAsk'];

/** The files that a patch in the form of `apply_patch` writes or deletes. */
export function patchedPaths(patch: string): string[] {
  return [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, path = '']) =>
    path.trim(),
  );
}

function readCall(fields: Fields, cwd: string): ToolCall {
  const tool = firstText(fields.tool_name, fields.toolName);
  if (!tool) throw new TrothError('the event names no tool');
  if (tool.endsWith('declare_intent')) return { kind: 'declare' };
  const given = fields.tool_input ?? fields.toolArgs;
  const input = fieldsOf(typeof given === 'string' ? parseJson(given) : given) ?? { command: given };
  if (SHELL_TOOL.test(tool)) {
    if (typeof input.command !== 'string') throw new TrothError(`the event gives no command for ${tool}`);
    const isPowerShell = /^powershell$/i.test(tool) || (process.platform === 'win32' && !/^bash$/i.test(tool));
    const folder = resolve(cwd, firstText(input.dir_path, input.working_directory, input.workdir, input.cwd) ?? '');
    return { kind: 'shell', script: input.command, dialect: isPowerShell ? 'powershell' : 'sh', folder };
  }
  if (!EDIT_TOOL.test(tool) || input.command === 'view') return { kind: 'other' };
  const path = firstText(input.file_path, input.path, input.notebook_path, input.target_file);
  const paths = path ? [path] : patchedPaths(firstText(input.command, input.input, input.patch) ?? '');
  if (paths.length === 0) throw new TrothError(`the event gives no file for ${tool}`);
  return { kind: 'edit', paths: paths.map((each) => resolve(cwd, each)) };
}

/** Copilot's own spelling of an event leaves its name out. */
function momentByShape(fields: Fields): Moment | undefined {
  if ('toolName' in fields) return 'toolResult' in fields ? 'after-tool' : 'before-tool';
  if ('stopReason' in fields) return 'turn-end';
  return 'prompt' in fields ? 'turn-start' : undefined;
}

/** Cursor and Copilot also run the hooks of Claude Code's settings, and must be answered in their own words. */
function senderOf(named: AgentName, fields: Fields): AgentName {
  if (named !== 'claude') return named;
  if ('cursor_version' in fields) return 'cursor';
  return 'timestamp' in fields && !('permission_mode' in fields) ? 'copilot' : named;
}

export function hasOwnHooks(name: AgentName, root: string): boolean {
  const file = join(root, AGENTS[name].hooksFile);
  return existsSync(file) && readFileSync(file, 'utf8').includes(`agent-hook ${name}`);
}

export interface Message {
  readonly sender: AgentName;
  readonly moment: Moment | undefined;
  /** Gives nothing where there is nothing to do, and throws if the event is malformed. */
  event(): AgentEvent | undefined;
}

/** What an agent wrote to its hook. `folder` is where the hook runs. */
export function readMessage(named: AgentName, text: string, folder: string): Message {
  const fields = fieldsOf(parseJson(text));
  const sender = senderOf(named, fields ?? {});
  const name = fields?.hook_event_name;
  const moment = name
    ? MOMENTS.find((each) => [sender, named, 'claude' as const].some((agent) => AGENTS[agent].events[each] === name))
    : momentByShape(fields ?? {});
  const event = (): AgentEvent | undefined => {
    if (!fields) throw new TrothError('the event on stdin is not a JSON object');
    if (!moment) throw new TrothError(name ? `troth has no hook for the event "${name}"` : 'the event has no name');
    const [workspace] = Array.isArray(fields.workspace_roots) ? fields.workspace_roots : [];
    // On Windows, Cursor spells a root as "/c:/…".
    const cwd = resolve(folder, firstText(fields.cwd, workspace)?.replace(/^\/(?=[a-z]:)/i, '') ?? '');
    if (sender !== named && hasOwnHooks(sender, firstText(workspace) ?? folder)) return undefined;
    // The person has stopped the agent, and would not want it sent back.
    if (moment === 'turn-end' && (fields.status === 'aborted' || fields.status === 'error')) return undefined;
    return {
      moment,
      session: firstText(fields.conversation_id, fields.session_id, fields.sessionId) ?? sender,
      cwd,
      call: moment.endsWith('tool') ? readCall(fields, cwd) : { kind: 'other' },
      canAsk: AGENTS[sender].asks && !UNATTENDED.includes(fields.permission_mode as string),
      isRepeat: fields.stop_hook_active === true || Number(fields.loop_count) > 0,
    };
  };
  return { sender, moment, event };
}
