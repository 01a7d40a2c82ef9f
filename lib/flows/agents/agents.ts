import type { Answer, Fields, Moment } from './event.ts';

export const AGENT_NAMES = ['claude', 'codex', 'gemini', 'copilot', 'cursor'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** What one entry of an agent's hook settings is made from. */
export interface Wiring {
  /** The command line that starts troth, given how to spell the project's folder. */
  start(folder?: string): string;
  /** The project's folder under the top of the repository, ending in `/` unless it is empty. */
  readonly prefix: string;
  readonly seconds: number;
  /** For the hooks around a tool: the pattern of the tools that matter. */
  readonly matcher: string | undefined;
}

export interface Agent {
  readonly title: string;
  /** Any of these paths shows that a project uses it. */
  readonly signs: readonly string[];
  readonly events: Readonly<Record<Moment, string>>;
  readonly tools: string;
  /** Whether its hooks can put a question to the person. */
  readonly asks: boolean;
  /** The lines of JSON that give an answer. `moment` is absent where the event could not be read. */
  reply(answer: Answer, moment: Moment | undefined): Fields[];
  readonly hooksFile: string;
  /** The format version that the file must state. */
  readonly hooksVersion?: number;
  /** A troth that cannot start must not stop the agent, so each entry also answers for that. */
  entry(wiring: Wiring): Fields;
  readonly mcpFile: string;
}

const NOT_STARTED = 'troth could not start, so nothing was checked';
const orSay = (message: Fields): string => `|| echo '${JSON.stringify(message)}'`;
const unlessEmpty = (fields: Fields): Fields[] => (Object.keys(fields).length > 0 ? [fields] : []);

const CLAUDE_EVENTS = {
  'turn-start': 'UserPromptSubmit',
  'before-tool': 'PreToolUse',
  'after-tool': 'PostToolUse',
  'turn-end': 'Stop',
};

function claudeReply({ action, notice }: Answer): Fields[] {
  const { kind, text } = action ?? {};
  const permission = { hookEventName: 'PreToolUse', permissionDecision: kind, permissionDecisionReason: text };
  return unlessEmpty({
    ...(kind === 'tell' && { hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: text } }),
    ...((kind === 'ask' || kind === 'deny') && { hookSpecificOutput: permission }),
    ...(kind === 'continue' && { decision: 'block', reason: text }),
    ...(notice && { systemMessage: notice }),
  });
}

const claudeEntry = (start: string, { matcher, seconds }: Wiring): Fields => ({
  matcher,
  hooks: [{ type: 'command', command: `${start} ${orSay({ systemMessage: NOT_STARTED })}`, timeout: seconds }],
});

export const AGENTS: Readonly<Record<AgentName, Agent>> = {
  claude: {
    title: 'Claude Code',
    signs: ['.claude', 'CLAUDE.md', 'CLAUDE.local.md'],
    events: CLAUDE_EVENTS,
    tools: '^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|.*declare_intent)$',
    asks: true,
    reply: claudeReply,
    hooksFile: '.claude/settings.json',
    entry: (wiring) => claudeEntry(wiring.start(`\${CLAUDE_PROJECT_DIR:-.}/`), wiring),
    mcpFile: '.mcp.json',
  },
  codex: {
    title: 'Codex',
    signs: ['.codex', 'AGENTS.override.md'],
    events: CLAUDE_EVENTS,
    tools: '^(Bash|apply_patch|.*declare_intent)$',
    asks: false,
    reply: claudeReply,
    hooksFile: '.codex/hooks.json',
    entry: (wiring) => claudeEntry(wiring.start(`$(git rev-parse --show-toplevel)/${wiring.prefix}`), wiring),
    mcpFile: '.codex/config.toml',
  },
  gemini: {
    title: 'Gemini CLI',
    signs: ['.gemini', 'GEMINI.md'],
    events: {
      'turn-start': 'BeforeAgent',
      'before-tool': 'BeforeTool',
      'after-tool': 'AfterTool',
      'turn-end': 'AfterAgent',
    },
    tools: '^(run_shell_command|write_file|replace|.*declare_intent)$',
    asks: true,
    reply({ action, notice }) {
      const { kind, text } = action ?? {};
      // Its confirmation shows the system message, and not the reason.
      const shown = kind === 'ask' ? text : notice;
      return unlessEmpty({
        ...(kind === 'tell' && { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: text } }),
        ...(kind && kind !== 'tell' && { decision: kind === 'ask' ? 'ask' : 'deny', reason: text }),
        ...(shown && { systemMessage: shown }),
      });
    },
    hooksFile: '.gemini/settings.json',
    // This runs in PowerShell too. Where stdout is empty, Gemini shows the person what is on stderr.
    entry: ({ start, matcher, seconds }) => ({
      matcher,
      hooks: [{ name: 'troth', type: 'command', command: `${start()}; exit 0`, timeout: seconds * 1000 }],
    }),
    mcpFile: '.gemini/settings.json',
  },
  copilot: {
    title: 'Copilot',
    signs: ['.github/copilot-instructions.md', '.github/copilot', '.github/hooks', '.github/instructions'],
    events: {
      'turn-start': 'userPromptSubmitted',
      'before-tool': 'preToolUse',
      'after-tool': 'postToolUse',
      'turn-end': 'agentStop',
    },
    tools: 'bash|powershell|create|edit|str_replace_editor|apply_patch|.*declare_intent',
    asks: true,
    reply({ action, notice }) {
      const { kind, text } = action ?? {};
      const decision = {
        ...(kind === 'tell' && { additionalContext: text }),
        ...((kind === 'ask' || kind === 'deny') && { permissionDecision: kind, permissionDecisionReason: text }),
        ...(kind === 'continue' && { decision: 'block', reason: text }),
      };
      return [...(notice ? [{ type: 'progress', message: notice }] : []), ...unlessEmpty(decision)];
    },
    hooksFile: '.github/hooks/troth.json',
    hooksVersion: 1,
    entry: ({ start, matcher, seconds }) => ({
      type: 'command',
      matcher,
      bash: `${start()} ${orSay({ type: 'progress', message: NOT_STARTED })}`,
      powershell: `${start()}; exit 0`,
      cwd: '.',
      timeoutSec: seconds,
    }),
    mcpFile: '.mcp.json',
  },
  cursor: {
    title: 'Cursor',
    signs: ['.cursor', '.cursorrules'],
    events: {
      'turn-start': 'beforeSubmitPrompt',
      'before-tool': 'preToolUse',
      'after-tool': 'postToolUse',
      'turn-end': 'stop',
    },
    tools: 'Shell|Write|StrReplace|Edit|Delete|declare_intent',
    asks: false,
    // Cursor may take a missing answer for a refusal, so even silence is spelled out.
    reply({ action, notice }, moment) {
      if (action?.kind === 'tell') return [{ additional_context: action.text }];
      if (action?.kind === 'continue') return [{ followup_message: action.text }];
      if (action) return [{ permission: 'deny', user_message: action.text, agent_message: action.text }];
      if (moment === 'turn-start') return [{ continue: true }];
      return [moment === 'before-tool' || !moment ? { permission: 'allow', user_message: notice } : {}];
    },
    hooksFile: '.cursor/hooks.json',
    hooksVersion: 1,
    // Only exit 2 stops Cursor, and only the vendored launcher can fail with that.
    entry: ({ start, matcher, seconds }) => ({
      command: start().startsWith('sh ') ? `${start()} || exit 1` : start(),
      matcher,
      timeout: seconds,
    }),
    mcpFile: '.cursor/mcp.json',
  },
};

export const isAgentName = (name: unknown): name is AgentName => AGENT_NAMES.includes(name as AgentName);

/** An answer as it goes to an agent's stdout. */
export function formatReply(name: AgentName, answer: Answer, moment: Moment | undefined): string {
  return AGENTS[name]
    .reply(answer, moment)
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}
