import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseJson } from '../base/text.ts';
import type { Environment } from '../repo/git/git.ts';
import { privateFolder } from '../repo/private-folder.ts';
import type { Project } from '../repo/project.ts';
import { programReply } from './program-worker.ts';
import { failure, type Reply, type Worker } from './worker.ts';

interface Home {
  /** The variable that moves the folder, and its usual name in the user's home. */
  readonly variable: string;
  readonly usual: string;
  /** The file in it that says who is signed in. */
  readonly login: string;
  readonly settings?: object;
}

interface Agent {
  /** Make it take its prompt from stdin, print one answer, and use no tool and nothing of the user's set-up. */
  readonly args: readonly string[];
  readonly env?: Environment;
  /** For an agent that loads instructions, hooks or servers from its own folder whatever its flags say. */
  readonly home?: Home;
  /** Finds the answer in an envelope. Without this, stdout is the answer. */
  readonly unwrap?: (stdout: string) => Reply | undefined;
}

interface ClaudeEvent {
  readonly type?: string;
  readonly subtype?: string;
  readonly is_error?: boolean;
  readonly result?: unknown;
  readonly total_cost_usd?: number;
}

/** Claude Code prints its result event alone or, when the user's settings make it verbose, last in a list. */
function unwrapClaude(stdout: string): Reply | undefined {
  const events = [parseJson(stdout)].flat() as (ClaudeEvent | undefined)[];
  const event = events.findLast((candidate) => candidate?.type === 'result');
  if (!event) return undefined;
  const costUsd = event.total_cost_usd;
  if (!event.is_error && typeof event.result === 'string') return { ok: true, text: event.result, costUsd };
  return { ...failure('passing', `claude failed: ${event.result ?? event.subtype}`), costUsd };
}

const CODEX_SETTINGS = [
  ...['shell_tool', 'hooks', 'memories', 'plugins', 'apps'].map((feature) => `features.${feature}=false`),
  'web_search=disabled',
  'project_doc_max_bytes=0',
];

const AGENTS = {
  claude: {
    // `--bare` would drop the user's login as well.
    args: [
      '--print',
      '--output-format',
      'json',
      '--tools',
      '',
      '--strict-mcp-config',
      '--no-session-persistence',
      '--safe-mode',
    ],
    env: {
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    },
    unwrap: unwrapClaude,
  },
  codex: {
    args: [
      ...['exec', '--sandbox', 'read-only', '--skip-git-repo-check', '--ephemeral', '--ignore-user-config'],
      ...CODEX_SETTINGS.flatMap((setting) => ['-c', setting]),
    ],
    home: { variable: 'CODEX_HOME', usual: '.codex', login: 'auth.json' },
  },
  copilot: {
    args: [
      '--silent',
      '--no-ask-user',
      '--no-custom-instructions',
      '--disable-builtin-mcps',
      // An empty list would allow every tool, so this one names a tool that does not exist.
      '--available-tools=none',
      '--deny-tool=write',
      '--deny-tool=shell',
      '--deny-tool=url',
    ],
    home: { variable: 'COPILOT_HOME', usual: '.copilot', login: 'config.json', settings: { disableAllHooks: true } },
  },
} satisfies Record<string, Agent>;

/** An agent attaches the file that `@path` names. From an empty folder, only a path that leads out of it names one. */
const MENTION = /@(?=["']?(?:[/\\~]|[a-z]:[/\\])|[^\s@]{0,1000}\.\.[/\\])/gi;
const WORD_JOINER = '\u2060';

/**
 * Makes `folder` the agent's own, with a link to the login and nothing else. troth never reads the login, and a token
 * that the agent renews through the link reaches the user's file. A login in a keyring belongs to the usual folder, which then stays.
 */
function emptyHome({ variable, usual, login, settings }: Home, env: Environment, folder: string): Environment {
  const signedIn = resolve(env[variable] || join(env.HOME || homedir(), usual), login);
  // Windows lets few users make a link.
  if (!existsSync(signedIn) || process.platform === 'win32') return {};
  mkdirSync(folder);
  symlinkSync(signedIn, join(folder, login));
  if (settings) writeFileSync(join(folder, 'settings.json'), JSON.stringify(settings));
  return { [variable]: folder };
}

export type AgentName = keyof typeof AGENTS;

/**
 * An agent CLI. It runs in an empty folder: in the project it would load the repository's own hooks, servers and
 * instructions, and the code under review would steer its reviewer.
 */
export function agentWorker(project: Project, command: AgentName, model?: string): Worker {
  const agent: Agent = AGENTS[command];
  const args = [...agent.args, ...(model ? [`--model=${model}`] : [])];
  const inherited = Object.fromEntries(Object.entries(project.env).filter(([name]) => !/^(GIT_|PWD$)/.test(name)));
  const name = model ? `${command} (${model})` : command;
  return {
    name,
    identity: name,
    async call(prompt, timeoutSeconds) {
      const scratch = mkdtempSync(join(privateFolder('workers'), 'call-'));
      try {
        const cwd = join(scratch, 'empty');
        mkdirSync(cwd);
        const env = {
          ...inherited,
          ...agent.env,
          ...(agent.home && emptyHome(agent.home, inherited, join(scratch, 'home'))),
        };
        const input = prompt.replace(MENTION, `@${WORD_JOINER}`);
        const result = await project.runProgram({ command, args, cwd, env, input, timeoutSeconds });
        const reply = agent.unwrap?.(result.stdout) ?? programReply(result, timeoutSeconds);
        return reply.ok ? { ...reply, text: reply.text.replace(/@(\u2060|\\u2060)/g, '@') } : reply;
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    },
  };
}
