import { errorCode, errorMessage, TrothError } from '../../../lib/errors.ts';
import { colour, printable } from '../../../lib/output/terminal.ts';
import { lines } from '../../../lib/output/words.ts';
import type { Io, Result } from './command.ts';

export function say(io: Io, stream: 'stdout' | 'stderr', text: string): void {
  if (text === '') return;
  const safe = printable(text);
  const useColour = io.terminal[stream] && !io.env.NO_COLOR && io.env.TERM !== 'dumb';
  io[stream](`${useColour ? colour(safe) : safe}\n`);
}

function json(data: unknown): string {
  return `${JSON.stringify(data, null, 2)}\n`;
}

export async function printResult(io: Io, result: Result, format: string): Promise<number> {
  for (const warning of new Set(result.warnings)) say(io, 'stderr', `! ${warning}`);
  if (format === 'json') io.stdout(json(result.data));
  else say(io, 'stdout', (await result.formats?.[format]?.()) ?? result.text);
  return result.exit ?? 0;
}

/** Anything that stops troth means "could not check". Only a bug gets a stack trace. */
export function printError(io: Io, error: unknown, format = 'text'): 2 {
  const message = errorMessage(error);
  const fix = error instanceof TrothError ? error.fix : undefined;
  const isExpected = error instanceof TrothError || errorCode(error) !== undefined;
  if (format === 'json')
    io.stdout(json({ status: 'unverified', error: { message, fix }, findings: [], notes: [message] }));
  say(
    io,
    'stderr',
    isExpected
      ? lines(`troth: ${message}`, fix && `  ${fix}`)
      : `troth: this is a bug in troth\n${(error as Error).stack ?? message}`,
  );
  return 2;
}
