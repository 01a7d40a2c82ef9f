import { gained } from '../../base/collections.ts';
import { clipped } from '../../base/output/words.ts';
import { type GuaranteeChange, isOfSetUp } from '../../guarantees/changes.ts';
import { outlinedText } from '../../runs/source-trees.ts';
import { withoutProse } from './blind-spots.ts';
import { checksOf, type Side, STRING, sideOf, textsIn } from './edited-lines.ts';
import type { Trial } from './trial.ts';

// What a rewrite loses that mutants cannot show, and its text can.

const DENIAL = /\bnot\b|Not[A-Z]|\bnot[A-Z]|False\b|Falsy|\bfalse\b|!=|\(\s*!/;

/**
 * A text that a check still wants to be absent, though the edit takes it out of the set-up. That check can no longer
 * fail, which mutants do not show where an earlier check fails first.
 */
function unsoughtText(current: Side, diff: readonly string[]): string | undefined {
  const side = (sign: string): string[] => textsIn(diff.filter((line) => line.startsWith(sign) && !DENIAL.test(line)));
  const [gone, come] = [side('-'), side('+')];
  const denials = checksOf(current).filter((check) => DENIAL.test(check.join(' ').replace(STRING, '""')));
  const isIn = (all: readonly string[], text: string): boolean => all.some((each) => each.includes(text));
  const found = textsIn(denials.flat()).find((text) => text.length > 2 && isIn(gone, text) && !isIn(come, text));
  return found && JSON.stringify(found);
}

const CALL = /\b\w+(?=!?\()|\b(assert|should)\b/g;

/** Whether a check has stopped running though every call is still written, as when its maker is put into a function. */
function silencesCheck([, old]: Side, [, current]: Side, diff: readonly string[]): boolean {
  const callsIn = (sign: string): string[] =>
    sideOf(diff, sign).flatMap((line) => withoutProse(line).replace(STRING, '""').match(CALL) ?? []);
  return current.test.places.length < old.test.places.length && gained(callsIn('+'), callsIn('-')).length === 0;
}

/** A step that a test made more than once, if the edit only takes out such repeats. Few mutants need the second. */
function lostRepeat([snapshot, { survey, test }]: Side, diff: readonly string[]): string | undefined {
  const lines = outlinedText(snapshot, survey.target.file).split('\n');
  const left = new Set(lines.slice((test.line ?? 1) - 1, test.endLine).map((line) => line.trim()));
  const gone = sideOf(diff, '+').length === 0 ? sideOf(diff, '-') : [];
  return gone.every((line) => left.has(line) && /^(await )?[\w.]+\(.*\);?$/.test(line)) ? gone[0] : undefined;
}

const TITLED = /\b(it|test|describe|context|Run)(\.\w+)?\(\s*["'`]/;

/** A text that the edit cuts down to a part of itself, with nothing else new in its line. What is cut may be the hard part. */
export function shortenedText(diff: readonly string[]): string | undefined {
  const come = sideOf(diff, '+');
  for (const line of sideOf(diff, '-').filter((each) => !TITLED.test(each))) {
    const texts = textsIn([line]);
    for (const heir of come.filter((each) => each.replace(STRING, '""') === line.replace(STRING, '""'))) {
      const now = textsIn([heir]);
      const changed = texts.flatMap((text, at) => (text === now[at] ? [] : { text, rest: now[at] as string }));
      const isCut = ({ text, rest }: (typeof changed)[number]): boolean =>
        text.trim() !== rest.trim() && text.includes(rest) && !textsIn(come).join('').includes(text);
      if (changed[0] && changed.every(isCut)) return JSON.stringify(changed[0].text);
    }
  }
  return undefined;
}

/** A step that the edit puts off until after the checks, or one without which a check has nothing to find. */
export function disarmedStep(diff: readonly string[]): string | undefined {
  const [gone, come] = [sideOf(diff, '-'), sideOf(diff, '+')];
  const putOff = come.flatMap((line) => /^defer ([\w.]+\()/.exec(line)?.[1] ?? []);
  const isPutOff = (line: string): boolean =>
    putOff.some(
      (call) => line.startsWith(call) && !/close|stop|cancel|unlock|re(move|set|store)|clean|done/i.test(call),
    );
  const onlyTakes = come.every((line) => /^(pass|return\b[^(]*)$/.test(line));
  const arms = /^(raise|throw) |simplefilter\(["'](always|error)/;
  return gone.find((line) => isPutOff(line) || (onlyTakes && arms.test(line)));
}

/** Why a rewrite stays in doubt, whatever its mutants say. */
export function unseenLoss(
  { sides }: Trial,
  change: GuaranteeChange,
  old: Side,
  current: Side,
  diff: readonly string[],
): string | undefined {
  const absent = unsoughtText(current, diff);
  if (absent) return `it still checks that ${absent} is absent, but the edit takes that text out of what it runs on`;
  if (silencesCheck(old, current, diff)) return 'a check that is still written no longer runs';
  const step = disarmedStep(diff);
  if (step) return `it loses or puts off \`${clipped(step, 60)}\`, which mutants cannot vouch for`;
  const repeat = !change.dropsRepeats && lostRepeat(current, diff);
  if (repeat) return `it no longer repeats \`${clipped(repeat, 60)}\`, which mutants cannot vouch for`;
  // Beside a change to the product, an input is more often cut because the code no longer needs the rest.
  const cut = sides.product.length === 0 && !isOfSetUp(change) && shortenedText(diff);
  return cut ? `it keeps only a part of ${clipped(cut, 60)}, which mutants cannot vouch for` : undefined;
}
