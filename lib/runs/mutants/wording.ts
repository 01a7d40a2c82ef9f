import { clipped, oneLine } from '../../base/output/words.ts';
import type { Mutant } from './mutants.ts';

const quoted = (code: string): string => `\`${clipped(oneLine(code), 50)}\``;

/** As in "`>` becoming `>=` in src/fare.js:3". */
export function describeMutant({ kind, from, to, file, line }: Mutant): string {
  const isGone = kind === 'call' || kind === 'assignment' || to === '';
  const what =
    kind === 'function'
      ? 'a function being emptied'
      : isGone
        ? `${quoted(from)} being left out`
        : `${quoted(from)} becoming ${quoted(to)}`;
  return `${what} in ${file}:${line}`;
}
