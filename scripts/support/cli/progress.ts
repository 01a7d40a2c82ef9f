import type { Io } from './command.ts';

/** A log gets a line now and then, and a terminal one line that is drawn again. */
const MILLISECONDS = { terminal: 100, log: 30_000 };
const ERASE = '\r\u001b[K';

export function progressLine(io: Io): { show(text: () => string): void; clear(): void } {
  const isLive = io.terminal.stderr && io.env.TERM !== 'dumb';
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
