import { literal, type Meaning, type MeaningReader, meaning } from '../../syntax/meaning.ts';
import type { Example } from './examples.ts';

const SHOWS = 'shows';
/** These let other outputs pass, and the rest only change how a failure is told. */
const LOOSENS = /^\+(ELLIPSIS|NORMALIZE_WHITESPACE|IGNORE_EXCEPTION_DETAIL|NUMBER|ALLOW_\w+|FLOAT_CMP|IGNORE_\w+)$/;
const REPORTS = /^.(REPORT_\w+|FAIL_FAST)$/;

/** Of an exception, doctest compares only the lines after the stack. */
const compared = (want: string): string =>
  want.replace(/^Traceback \((most recent call|innermost) last\):\s*\n(\W.*\n)*/, 'Traceback\n');

/** The check that an example makes of what its source prints or gives. */
export function showing(source: Meaning, { want, options }: Example): Meaning {
  // With nothing to stand for, an ellipsis changes nothing.
  const acting = options.filter(
    (each) => !REPORTS.test(each) && (each !== '+ELLIPSIS' || compared(want).includes('...')),
  );
  // As one word, so that an output which grows is another output.
  return meaning('check', [SHOWS, ...acting].join(' '), [source, literal(JSON.stringify([compared(want)]))]);
}

/** Whether each output that one text allows, another with `...` in it allows too. */
function covers(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('...');
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  let position = first.length;
  for (const piece of rest) {
    const at = text.indexOf(piece, position);
    if (at === -1) return false;
    position = at + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && text.length - last.length >= position;
}

/** A project may turn ELLIPSIS on for all examples, so `...` is always taken for a wildcard. */
export const showsMore: MeaningReader['tightens'] = (old, current, isSame) => {
  const [[kind, ...before], [newKind, ...after]] = [old.label.split(' '), current.label.split(' ')];
  if (kind !== SHOWS || newKind !== SHOWS) return false;
  const wantOf = ({ parts }: Meaning): string => {
    const [want] = JSON.parse(parts[1]?.label as string);
    return before.includes('+NORMALIZE_WHITESPACE') ? want.trim().split(/\s+/).join(' ') : want;
  };
  return (
    after.every((option) => before.includes(option)) &&
    before.every((option) => after.includes(option) || LOOSENS.test(option)) &&
    covers(wantOf(old), wantOf(current)) &&
    isSame(old.parts[0] as Meaning, current.parts[0] as Meaning)
  );
};
