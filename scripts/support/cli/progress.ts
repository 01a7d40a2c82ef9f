import { bar } from '../../../lib/base/output/terminal.ts';
import type { Io } from './command.ts';

/** A log gets a line now and then, and a terminal one line that is drawn again. */
const MILLISECONDS = { terminal: 100, log: 30_000 };
const ERASE = '\r\u001b[K';

const isLiveIn = ({ terminal, env }: Io): boolean => terminal.stderr && env.TERM !== 'dumb';

export function showWait(io: Io, seconds: number): () => void {
  if (!isLiveIn(io)) return () => {};
  const [line, since] = [progressLine(io), performance.now()];
  const text = (): string => {
    const spent = (performance.now() - since) / 1000;
    return `${bar(Math.min(0.99, spent / seconds))} ${spent.toFixed(0)} s${spent < seconds ? ` of about ${Math.ceil(seconds)}` : ''}`;
  };
  const timer = setInterval(() => line.show(text), 500);
  return () => {
    clearInterval(timer);
    line.clear();
  };
}

export function progressLine(io: Io): { show(text: () => string): void; clear(): void } {
  const isLive = isLiveIn(io);
  let last = performance.now();
  return {
    show(text) {
      if (performance.now() - last < (isLive ? MILLISECONDS.terminal : MILLISECONDS.log)) return;
      last = performance.now();
      io.stderr(isLive ? ERASE + text() : `troth: ${text()}\n`);
    },
    clear: () => (isLive ? io.stderr(ERASE) : undefined),
  };
}
