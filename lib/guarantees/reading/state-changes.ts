import { holds, type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';

const anyOf = (words: string): string => words.trim().split(/\s+/).join('|');

/** How the name of a method that only answers starts, whatever follows. */
const READER_START = anyOf(`get has is to as can should contains includes find count index last first starts ends match
  equal equals compare lookup search query peek request fetch parse format valid check verify exists called assert`);
/** The whole names of others. */
const READER_NAME =
  anyOf(`json text html string str bytes blob arrayBuffer formData clone copy len length size keys values
  entries items at slice map filter some every join concat split rsplit splitlines trim strip lstrip rstrip lower upper
  startswith endswith isdigit isfile isdir getvalue getlist decode encode test name title path url header headers cookies status code
  result body error err unwrap value valueOf total sum min max empty list all param params locator read_text read_bytes`);
const READER = new RegExp(`^(?:(?:${READER_START})(?![a-z])|(?:${READER_NAME})$)`);

const isReader = (method: string): boolean =>
  READER.test(
    method
      .replace(/^(\?\.)?\$?(.)/, (_all, _mark, first: string) => first.toLowerCase())
      .replace(/^[a-z][A-Z]+$/, (all) => all.toLowerCase()),
  );

const isSubscript = ({ kind, label }: Meaning): boolean =>
  kind === 'other' && /^(\[\]|subscript |index_expression )/.test(label);
const isOfOwner = (part: Meaning): boolean => part.kind === 'member' || isSubscript(part);

/** The variable at the start of `a.b[0].c`. */
const ownerOf = (part: Meaning | undefined): Meaning | undefined =>
  part && isOfOwner(part) ? ownerOf(part.parts[0]) : part?.kind === 'name' ? part : undefined;

interface MethodCall {
  readonly method: Meaning;
  readonly on: readonly Meaning[];
}

/** The methods that a call may run, and on what: `a.f()`, `f.call(a)`, `Reflect.apply(f, a)` or `list.f(a)`. */
function methodCallsOf({ parts: [callee, ...given] }: Meaning): MethodCall[] {
  if (!callee || !isOfOwner(callee)) return [];
  const owner = callee.parts[0] as Meaning;
  const global = owner.kind === 'name' && !owner.binding ? owner.label : '';
  const isUnbound = /^(list|dict|set)$/.test(global) && callee.label !== 'fromkeys';
  const direct = { method: callee, on: isUnbound ? given.slice(0, 1) : [owner] };
  if (!/^(call|apply|bind)$/.test(callee.label)) return [direct];
  const on = given.flatMap((each) => (each.kind === 'list' ? each.parts : each));
  return [direct, { method: (global === 'Reflect' && given[0]) || owner, on }];
}

/** The methods that some code calls. */
export const methodsIn = (whole: Meaning): Set<string> =>
  new Set(
    partsIn(whole, ({ kind }) => kind === 'call')
      .flatMap(methodCallsOf)
      .map(({ method }) => method.label),
  );

/**
 * The variables that a call may change, going by the name of its method. A request for a path is no such call, nor is
 * one of the `usual` methods.
 */
export function changedBy(call: Meaning, usual: ReadonlySet<string> | undefined): Meaning[] {
  const isRequest = (method: Meaning): boolean =>
    (isSubscript(method) || /^(post|put|patch|delete|head|options|trace|open)$/i.test(method.label)) &&
    /^"(\/|http)/.test(call.parts[1]?.label ?? '');
  return methodCallsOf(call)
    .filter(({ method }) => !isReader(method.label) && !usual?.has(method.label) && !isRequest(method))
    .flatMap(({ on }) => on.flatMap((each) => ownerOf(each) ?? []));
}

const isOneVariable = (a: Meaning | undefined, b: Meaning): boolean =>
  a?.kind === b.kind && a.label === b.label && a.binding === b.binding;

const isOnePath = (a: Meaning | undefined, b: Meaning): boolean =>
  isOneVariable(a, b) && (b.kind === 'name' || (b.kind === 'member' && isOnePath(a?.parts[0], b.parts[0] as Meaning)));

/** Whether a check of some steps looks at a function without calling it, as one of a spy does. */
export function isWatchedIn(steps: readonly Meaning[], callee: Meaning): boolean {
  const looksAt = (part: Meaning): boolean =>
    isOnePath(part, callee) ||
    part.parts.some((each, at) => !(at === 0 && part.kind === 'call' && isOnePath(each, callee)) && looksAt(each));
  return steps.some((step) => partsIn(step, ({ kind }) => kind === 'check').some(looksAt));
}

const GOES_THROUGH = /^(list|tuple|set|sorted|sum|from|fromAsync|SpreadElement|list_splat|for_in_clause|each)\b/;

/** The variables that a part goes through to their end, which uses up an iterator. */
export function drainedBy({ kind, label, parts }: Meaning): Meaning[] {
  const drains =
    kind === 'loop' ||
    (kind === 'call' ? GOES_THROUGH.test(parts[0]?.label ?? '') : kind === 'other' && GOES_THROUGH.test(label));
  return drains ? parts.slice(kind === 'call' ? 1 : 0).filter((each) => each.kind === 'name' && each.binding) : [];
}

export const isDrainedIn = (steps: readonly Meaning[], name: Meaning): boolean =>
  steps.some((step) => partsIn(step, (part) => drainedBy(part).some((each) => isOneVariable(each, name))).length > 0);

/** Whether one of some steps reads a variable, and is a check or stands before one. */
export function isCheckedIn(steps: readonly Meaning[], { binding, label }: Meaning): boolean {
  const at = steps.findIndex((step) => namesIn(step).some((name) => name.binding === binding && name.label === label));
  return at !== -1 && steps.slice(at).some((step) => holds(step, 'check'));
}
