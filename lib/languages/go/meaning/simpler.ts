import { type Meaning, meaning, steps, timesNamed, withJoined } from '../../../syntax/meaning.ts';

// `go fix` turns code into code of another shape that does the same. Each such pair is brought to one of the two.

const SEQUENCE = /^((?:strings|bytes)\.(?:Split|SplitAfter|Fields|FieldsFunc))Seq$/;

const standardOf = ({ kind, parts: [callee] }: Meaning): string =>
  kind === 'call' && callee?.kind === 'other' ? callee.label : '';
const withCallee = (call: Meaning, name: string, from = 1): Meaning => ({
  ...call,
  parts: [meaning('other', name), ...call.parts.slice(from)],
});

/** The variable on which a step calls a method, and the arguments. */
function methodCall(step: Meaning | undefined, method: string): readonly Meaning[] {
  const [callee, ...args] = step?.kind === 'call' ? step.parts : [];
  const owner = callee?.kind === 'member' && callee.label === method ? callee.parts[0] : undefined;
  return owner?.kind === 'name' ? [owner, ...args] : [];
}

/** `wg.Go(func() { … })`, for `wg.Add(1)` and a goroutine that begins with `defer wg.Done()`. */
function counted(add: Meaning, start: Meaning): Meaning | undefined {
  const [group, one] = methodCall(add, 'Add');
  const [run, argument] =
    start.kind === 'other' && start.label.startsWith('go_statement') ? (start.parts[0]?.parts ?? []) : [];
  const [parameters, body] = run?.kind === 'function' && !argument ? run.parts : [];
  const [first, ...rest] = body?.parts ?? [];
  const [done] = first?.label === 'defer' ? methodCall(first.parts[0], 'Done') : [];
  if (!group || !run || !parameters || one?.label !== '1' || done?.label !== group.label) return undefined;
  return meaning('call', '', [meaning('member', 'Go', [group]), { ...run, parts: [parameters, steps(rest)] }]);
}

/** The bytes of a formatted text, whether `fmt` appends them to nothing or the text is converted. */
function bytesOf(part: Meaning): Meaning | undefined {
  const [head, first] = part.parts;
  const [, manner] = /^fmt\.Append(f|ln|)$/.exec(standardOf(part)) ?? [];
  if (manner !== undefined && first?.kind === 'literal' && first.label === 'nil')
    return meaning('other', 'bytes', [withCallee(part, `fmt.Sprint${manner}`, 2)]);
  const isConversion = part.label.startsWith('type_conversion') && head?.label.startsWith('slice_type');
  return isConversion && head?.parts[0]?.label === 'byte' && first ? meaning('other', 'bytes', [first]) : undefined;
}

/** A loop over `strings.SplitSeq(…)` as one over `strings.Split(…)`, whose first variable is the index. */
function overSlices(all: readonly Meaning[], whole: Meaning): Meaning[] {
  const sliceFor = (value: Meaning | undefined): Meaning | undefined => {
    const [, name] = (value && SEQUENCE.exec(standardOf(value))) ?? [];
    return value && name ? withCallee(value, name) : undefined;
  };
  const done: Meaning[] = [];
  for (const step of all) {
    const [range, item, blank, body] = step.kind === 'loop' && step.label.endsWith('range') ? step.parts : [];
    const last = done.at(-1);
    const [name, value] = last?.kind === 'declare' ? last.parts : [];
    const isHandedOn = !!name?.binding && name.binding === range?.binding && timesNamed(name.binding, whole) === 2;
    const slice = sliceFor(isHandedOn ? value : range);
    if (last && name && slice && isHandedOn) done[done.length - 1] = { ...last, parts: [name, slice] };
    done.push(
      slice && range && item && blank && body
        ? { ...step, parts: [isHandedOn ? range : slice, blank, item, body] }
        : step,
    );
  }
  return done;
}

const replacesAll = (part: Meaning): Meaning | undefined =>
  /^(strings|bytes)\.Replace$/.test(standardOf(part)) && part.parts.at(-1)?.label === '-1'
    ? withCallee({ ...part, parts: part.parts.slice(0, -1) }, `${standardOf(part)}All`)
    : undefined;

export function simpler(part: Meaning, whole: Meaning): Meaning | undefined {
  return part.kind === 'steps'
    ? { ...part, parts: overSlices(withJoined(part.parts, counted), whole) }
    : (bytesOf(part) ?? replacesAll(part));
}
