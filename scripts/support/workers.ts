import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { split } from 'shlex';
import { errorMessage, TrothError } from '../../lib/base/errors.ts';
import { requireParsed } from '../../lib/repo/derive.ts';
import type { Project } from '../../lib/repo/project.ts';
import { decode } from '../../lib/repo/snapshot.ts';
import { agentWorker } from '../../lib/workers/agents.ts';
import { endpointWorker } from '../../lib/workers/endpoint.ts';
import { createPool, type Pool } from '../../lib/workers/pool.ts';
import { programWorker } from '../../lib/workers/program-worker.ts';
import type { Worker } from '../../lib/workers/worker.ts';
import type { WorkerConfig } from '../../schemas/worker-config.ts';
import type { Input, Io } from './cli/command.ts';

export const WORKER_OPTIONS = {
  agent: { type: 'text', choices: ['claude', 'codex', 'copilot', 'none'], help: 'judge with this agent CLI' },
  endpoint: { type: 'text', value: 'URL', help: 'judge with this OpenAI-compatible server; needs --model' },
  'worker-command': { type: 'text', value: 'COMMAND', help: 'judge with a program from stdin to JSON on stdout' },
  model: { type: 'text', value: 'NAME', help: "the worker's model" },
  'max-calls': { type: 'number', value: 'N', help: 'the most calls to make, retries included (default: 200)' },
  concurrency: { type: 'number', value: 'N', help: 'calls at a time (default: 4)' },
  timeout: { type: 'decimal', value: 'SECONDS', help: 'how long one call may take (default: 600)' },
  fresh: { type: 'flag', help: 'ask again what this worker has answered before' },
  'dry-run': { type: 'flag', help: 'show the plan; call no worker and write nothing' },
  yes: { type: 'flag', help: 'agree to the calls without being asked' },
} as const;

type WorkerInput = Input<typeof WORKER_OPTIONS>;

const WORKER_KEYS = ['agent', 'endpoint', 'worker_command'] as const;
const MAX_TIMEOUT_SECONDS = 86_400;

/** One place where the user may have chosen. */
type Source = WorkerConfig & { readonly place: string };

function fromFlags({ agent, endpoint, model, concurrency, timeout, ...input }: WorkerInput): Source {
  const named = { worker_command: input['worker-command'], max_calls: input['max-calls'] };
  return { place: 'the command line', agent, endpoint, model, concurrency, timeout, ...named };
}

function fromEnvironment({ env }: Io): Source {
  const { choices } = WORKER_OPTIONS.agent;
  const agent = choices.find((choice) => choice === env.TROTH_AGENT?.trim().toLowerCase());
  if (env.TROTH_AGENT && !agent)
    throw new TrothError(`TROTH_AGENT cannot be "${env.TROTH_AGENT}"; choose from: ${choices.join(', ')}`);
  const { TROTH_ENDPOINT: endpoint, TROTH_WORKER_COMMAND: worker_command, TROTH_MODEL: model } = env;
  return { place: 'the environment', agent, endpoint, worker_command, model };
}

async function fromUserConfig(project: Project, { env }: Io): Promise<Source> {
  const place = join(env.XDG_CONFIG_HOME || join(env.HOME || homedir(), '.config'), 'troth', 'workers.json');
  if (!existsSync(place)) return { place };
  const parsed = (await project.schemas['worker-config']()).parse(decode(readFileSync(place)));
  return { place, ...requireParsed(place, parsed) };
}

function commandWords(command: string): string[] {
  try {
    return split(command);
  } catch (error) {
    throw new TrothError(`the worker command cannot be split into words: ${errorMessage(error)}`);
  }
}

/** The first source that names a worker decides. A model that was set for some other worker does not apply. */
function chooseWorker(project: Project, io: Io, sources: readonly Source[]): Worker | undefined {
  const namedIn = (source: Source) => WORKER_KEYS.filter((key) => source[key]?.trim());
  const chosen = sources.find((source) => namedIn(source).length > 0);
  if (!chosen) return undefined;
  const [key, second] = namedIn(chosen);
  if (second) throw new TrothError(`${chosen.place} names two workers, ${key} and ${second}; keep one`);
  const fits = (source: Source) => namedIn(source).every((other) => source[other] === chosen[other]);
  const model = sources.find((source) => source.model && fits(source))?.model;
  if (chosen.agent) return chosen.agent === 'none' ? undefined : agentWorker(project, chosen.agent, model);
  if (!chosen.endpoint) return programWorker(project, commandWords(chosen.worker_command ?? ''), io.cwd, model);
  if (!model) throw new TrothError('an endpoint needs a model', 'Add --model NAME.');
  return endpointWorker(chosen.endpoint, model, io.env.TROTH_API_KEY);
}

function limit(sources: readonly Source[], key: 'max_calls' | 'concurrency' | 'timeout'): number | undefined {
  const source = sources.find((candidate) => candidate[key] !== undefined);
  const value = source?.[key];
  if (value === undefined || value > 0) return value;
  const kind = key === 'timeout' ? 'a number' : 'a whole number';
  throw new TrothError(`${key.replace('_', '-')} must be ${kind} above 0, but ${source?.place} gives ${value}`);
}

/** The pool that the flags, the environment or the user's own config ask for, or nothing. The repository has no say. */
export async function openPool(project: Project, input: WorkerInput, io: Io): Promise<Pool | undefined> {
  const sources = [fromFlags(input), fromEnvironment(io), await fromUserConfig(project, io)];
  const worker = chooseWorker(project, io, sources);
  if (!worker) return undefined;
  return createPool(project, worker, {
    maxCalls: limit(sources, 'max_calls') ?? 200,
    concurrency: limit(sources, 'concurrency') ?? 4,
    timeoutSeconds: Math.min(limit(sources, 'timeout') ?? 600, MAX_TIMEOUT_SECONDS),
    dryRun: input['dry-run'],
    fresh: input.fresh,
    consent: async (proposal) => input.yes || ((await io.confirm?.(proposal)) ?? false),
  });
}
