import { errorCode, errorMessage, TrothError } from '../../../lib/base/errors.ts';
import { redacted } from '../../../lib/base/output/redaction.ts';
import { colour, printable, withoutLogCommands } from '../../../lib/base/output/terminal.ts';
import { lines } from '../../../lib/base/output/words.ts';
import { schemas } from '../../../schemas/index.ts';
import type { Io, Result } from './command.ts';
import { dataWithRunnableHints, withRunnableHints } from './hints.ts';

export function say(io: Io, stream: 'stdout' | 'stderr', text: string): void {
  if (text === '') return;
  const safe = withoutLogCommands(printable(text));
  const useColour = io.terminal[stream] && !io.env.NO_COLOR && io.env.TERM !== 'dumb';
  io[stream](`${useColour ? colour(safe) : safe}\n`);
}

/** Says a text that may name a command to run. `data` is what the text was made from. */
export function advise(io: Io, stream: 'stdout' | 'stderr', text: string, data?: unknown): void {
  say(io, stream, withRunnableHints(io, text, data));
}

function json(io: Io, data: unknown): string {
  return `${withoutLogCommands(JSON.stringify(dataWithRunnableHints(io, data), null, 2))}\n`;
}

export async function printResult(io: Io, result: Result, format: string): Promise<number> {
  for (const warning of new Set(await redacted(schemas, result.warnings)))
    advise(io, 'stderr', `! ${warning}`, result.data);
  if (format === 'json') io.stdout(json(io, await redacted(schemas, result.data)));
  else {
    const text = await redacted(schemas, (await result.formats?.[format]?.()) ?? result.text);
    // Only this format means its lines as commands to a CI log.
    if (format !== 'github') advise(io, 'stdout', text, result.data);
    else if (text !== '') io.stdout(`${printable(withRunnableHints(io, text, result.data))}\n`);
  }
  return result.exit ?? 0;
}

/** Anything that stops troth means "could not check". Only a bug gets a stack trace. */
export async function printError(io: Io, error: unknown, format = 'text'): Promise<2> {
  const message = await redacted(schemas, errorMessage(error));
  const fix = error instanceof TrothError ? error.fix : undefined;
  const isExpected = error instanceof TrothError || errorCode(error) !== undefined;
  if (format === 'json')
    io.stdout(json(io, { status: 'unverified', error: { message, fix }, findings: [], notes: [message] }));
  advise(
    io,
    'stderr',
    isExpected
      ? lines(`troth: ${message}`, fix && `  ${fix}`)
      : `troth: this is a bug in troth\n${(error as Error).stack ?? message}`,
  );
  return 2;
}
