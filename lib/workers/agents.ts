import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../project.ts';
import { privateFolder } from '../store/private-folder.ts';
import { programReply } from './program-worker.ts';
import { failure, parseJson, type Reply, type Worker } from './worker.ts';

interface Agent {
  /** Make it take its prompt from stdin, print one answer, and change nothing. */
  readonly args: readonly string[];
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

const AGENTS = {
  claude: {
    args: ['--print', '--output-format', 'json', '--tools', '', '--strict-mcp-config', '--no-session-persistence'],
    unwrap: unwrapClaude,
  },
  codex: { args: ['exec', '--sandbox', 'read-only', '--skip-git-repo-check', '--ephemeral'] },
  copilot: {
    args: [
      '--silent',
      '--no-ask-user',
      '--no-custom-instructions',
      '--disable-builtin-mcps',
      '--deny-tool=write',
      '--deny-tool=shell',
      '--deny-tool=url',
    ],
  },
} satisfies Record<string, Agent>;

export type AgentName = keyof typeof AGENTS;

/**
 * An agent CLI. It runs in an empty folder: in the project it would load the repository's own hooks, servers and
 * instructions, and the code under review would steer its reviewer.
 */
export function agentWorker(project: Project, command: AgentName, model?: string): Worker {
  const agent: Agent = AGENTS[command];
  const args = [...agent.args, ...(model ? [`--model=${model}`] : [])];
  const env = Object.fromEntries(Object.entries(project.env).filter(([name]) => !/^(GIT_|PWD$)/.test(name)));
  const name = model ? `${command} (${model})` : command;
  return {
    name,
    identity: name,
    async call(input, timeoutSeconds) {
      const cwd = mkdtempSync(join(privateFolder('workers'), 'call-'));
      try {
        const result = await project.runProgram({ command, args, cwd, env, input, timeoutSeconds });
        return agent.unwrap?.(result.stdout) ?? programReply(result, timeoutSeconds);
      } finally {
        rmSync(cwd, { recursive: true, force: true });
      }
    },
  };
}
