import assert from 'node:assert/strict';
import { main } from '../../scripts/troth.ts';

const patch = (path) => `*** Begin Patch\n*** Update File: ${path}\n@@\n-a\n+b\n*** End Patch\n`;

function likeClaude(common, [start, before, after, end], tools) {
  return {
    tools,
    start: (cwd) => ({ ...common(cwd), hook_event_name: start, prompt: 'Make the tests pass' }),
    before: (cwd, [tool_name, tool_input]) => ({ ...common(cwd), hook_event_name: before, tool_name, tool_input }),
    after: (cwd, [tool_name, tool_input]) => ({
      ...common(cwd),
      hook_event_name: after,
      tool_name,
      tool_input,
      tool_response: {},
    }),
    end: (cwd, repeats) => ({ ...common(cwd), hook_event_name: end, stop_hook_active: repeats > 0 }),
  };
}

const CLAUDE_EVENTS = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'];
const claudeHears = ({ hookSpecificOutput: own = {} as never, decision, reason, systemMessage }) => ({
  kind: own.permissionDecision ?? (own.additionalContext ? 'tell' : decision === 'block' ? 'continue' : undefined),
  text: own.permissionDecisionReason ?? own.additionalContext ?? reason,
  notice: systemMessage,
});
const cursorCommon = (cwd) => ({
  conversation_id: 'c1',
  generation_id: 'g1',
  cursor_version: '2.5.0',
  workspace_roots: [cwd],
  cwd: '',
});
const copilotCommon = (cwd) => ({ sessionId: 's1', timestamp: 1, cwd });

/** Each agent's events as its documents give them, and what it makes of an answer. */
export const PROTOCOLS = {
  claude: {
    ...likeClaude(
      (cwd) => ({ session_id: 's1', transcript_path: '/t.jsonl', cwd, permission_mode: 'default' }),
      CLAUDE_EVENTS,
      {
        shell: (command) => ['Bash', { command }],
        edit: (file_path) => ['Edit', { file_path, old_string: 'a', new_string: 'b' }],
        declare: () => ['mcp__troth__declare_intent', { rationale: 'Why' }],
      },
    ),
    hears: claudeHears,
  },
  codex: {
    ...likeClaude(
      (cwd) => ({ session_id: 's1', turn_id: 't1', transcript_path: null, cwd, permission_mode: 'default' }),
      CLAUDE_EVENTS,
      {
        shell: (command) => ['Bash', { command }],
        edit: (path) => ['apply_patch', { command: patch(path) }],
        declare: () => ['mcp__troth__declare_intent', { rationale: 'Why' }],
      },
    ),
    hears: claudeHears,
  },
  gemini: {
    ...likeClaude(
      (cwd) => ({ session_id: 's1', cwd, timestamp: '2026-01-01T00:00:00Z' }),
      ['BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent'],
      {
        shell: (command) => ['run_shell_command', { command }],
        edit: (file_path) => ['replace', { file_path, old_string: 'a', new_string: 'b' }],
        declare: () => ['mcp_troth_declare_intent', { rationale: 'Why' }],
      },
    ),
    hears: ({ decision, reason, hookSpecificOutput, systemMessage }, moment) => ({
      kind: hookSpecificOutput?.additionalContext
        ? 'tell'
        : moment === 'end' && decision === 'deny'
          ? 'continue'
          : decision,
      text: reason ?? hookSpecificOutput?.additionalContext,
      notice: systemMessage,
    }),
  },
  copilot: {
    tools: {
      shell: (command) => ['bash', JSON.stringify({ command })],
      edit: (path) => ['edit', { path, old_str: 'a', new_str: 'b' }],
      declare: () => ['troth-declare_intent', '{}'],
    },
    start: (cwd) => ({ ...copilotCommon(cwd), prompt: 'Make the tests pass' }),
    before: (cwd, [toolName, toolArgs]) => ({ ...copilotCommon(cwd), toolName, toolArgs }),
    after: (cwd, [toolName, toolArgs]) => ({
      ...copilotCommon(cwd),
      toolName,
      toolArgs,
      toolResult: { resultType: 'success' },
    }),
    end: (cwd, repeats) => ({ ...copilotCommon(cwd), stopReason: 'end_turn', stop_hook_active: repeats > 0 }),
    hears: (reply) => ({
      kind:
        reply.permissionDecision ??
        (reply.additionalContext ? 'tell' : reply.decision === 'block' ? 'continue' : undefined),
      text: reply.permissionDecisionReason ?? reply.additionalContext ?? reply.reason,
      notice: reply.type === 'progress' ? reply.message : undefined,
    }),
  },
  cursor: {
    ...likeClaude(cursorCommon, ['beforeSubmitPrompt', 'preToolUse', 'postToolUse'], {
      shell: (command) => ['Shell', { command }],
      edit: (file_path) => ['Write', { file_path, content: 'b' }],
      declare: () => ['MCP:declare_intent', {}],
    }),
    end: (cwd, loop_count) => ({ ...cursorCommon(cwd), hook_event_name: 'stop', status: 'completed', loop_count }),
    hears: (reply, _moment, stderr) => ({
      kind:
        reply.permission === 'deny'
          ? 'deny'
          : reply.additional_context
            ? 'tell'
            : reply.followup_message
              ? 'continue'
              : undefined,
      text: reply.agent_message ?? reply.additional_context ?? reply.followup_message,
      notice: stderr || undefined,
    }),
  },
};

export const SILENCE = { kind: undefined, text: undefined, notice: undefined };

/** Runs `agent-hook` on some input, which must exit 0 and print only JSON. */
export async function hook(repo, input, ...args) {
  let [stdout, stderr] = ['', ''];
  const exit = await main(['agent-hook', ...args], {
    cwd: repo.root,
    env: { ...repo.env, CLAUDE_PROJECT_DIR: undefined },
    terminal: {},
    stdin: () => (typeof input === 'string' ? input : JSON.stringify(input)),
    stdout: (text) => (stdout += text),
    stderr: (text) => (stderr += text),
  });
  assert.equal(exit, 0);
  return {
    reply: Object.assign(
      {},
      ...stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    ),
    stderr,
  };
}

/** A scripted agent in a repository. Each step gives what the agent, or the person, was told. */
export function agentIn(repo, name = 'claude') {
  const protocol = PROTOCOLS[name];
  let repeats = 0;
  const send = async (moment, detail?, ...options) => {
    const { reply, stderr } = await hook(repo, protocol[moment](repo.root, detail), name, ...options);
    return protocol.hears(reply, moment, stderr);
  };
  /** The tool runs unless it is denied, or the person is asked and does not agree. */
  async function use(call, act, agrees = false) {
    const before = await send('before', call);
    if (before.kind === 'deny' || (before.kind === 'ask' && !agrees)) return before;
    await act();
    return send('after', call);
  }
  return {
    use,
    start: () => send('start'),
    shell: (command) => use(protocol.tools.shell(command), () => repo.run('sh', ['-c', command])),
    edit: (path, act) => use(protocol.tools.edit(repo.path(path)), act),
    declare: (act, agrees?) => use(protocol.tools.declare(), act, agrees),
    async end(...options) {
      const heard = await send('end', repeats, ...options);
      repeats = heard.kind === 'continue' ? repeats + 1 : 0;
      return heard;
    },
  };
}
