import { once } from '../../base/collections.ts';
import { calleeOf, holds, isConstant, literal, type Meaning, namesIn, partsIn, rootOf } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';
import { type Around, type Edit, unknown, weaker } from './edit.ts';
import { freshnessIn, targetsOf, type Variables } from './freshness.ts';
import { isUnasked } from './routes.ts';
import { changedBy, drainedBy, isCheckedIn, isDrainedIn, isWatchedIn } from './state-changes.ts';
import { checkedAfter, fillsGap, judgeOverwrite, judgeWriteInto, mentions } from './writes.ts';

// An added step may change what an old check sees: by a write, a patch, a route, or a call that does one of these.

export interface Addition {
  readonly step: Meaning;
  /** The old steps that follow it in its list, and all the steps of that list. */
  readonly following: readonly Meaning[];
  readonly siblings: readonly Meaning[];
  /** The old steps of its list that were rewritten or taken out. */
  readonly lost?: readonly Meaning[];
  /** Nothing old runs after its list does. */
  readonly endsTest: boolean;
  /** A failure in its list is caught or expected, so a step that fails takes the place of the old ones. */
  readonly isCaught?: boolean;
  /** It is a helper that an added subtest calls. */
  readonly inSubtest?: boolean;
}

export interface Knowledge extends Variables, Pick<Around, 'declarationsOf' | 'mentions' | 'says' | 'checksInCleanUp'> {
  /** The methods that the old version calls, where there is one. */
  readonly oldMethods?: ReadonlySet<string>;
  /** The new version, in which a nested list of steps has others after it. */
  readonly whole?: Meaning;
  /** Whether a mock or a patch of the new version can be one of the old, moved or spelled anew. */
  hadPatch?(patch: Meaning): boolean;
  /** Whether an old check reads a member that an added step sets, or expects the value that it is given. */
  isChecked?(member: Meaning, value: Meaning): boolean;
}

export const SKIPS = weaker('an added line skips the test, or excuses its failure');
export const REPLACES_CHECKS = weaker('an added line replaces what the checks are made with');

/** A statement that declares several names of a file or a suite, any of which other tests may use. */
const isOneDeclaration = (whole: Meaning | undefined): boolean =>
  whole?.kind === 'steps' &&
  whole.parts.every(({ kind, parts: [name] }) => kind === 'declare' && name?.kind === 'name' && name.label !== '_');

function soleStepOf(run: Meaning | undefined): Meaning | undefined {
  const [step, another] = run?.kind === 'function' ? (run.parts[1]?.parts ?? []) : [];
  return another ? undefined : step;
}

/** The steps that come after the list in which one stands. */
function stepsAfter(step: Meaning, whole: Meaning): Meaning[] {
  const leadsThere = (part: Meaning): boolean => part === step || part.parts.some(leadsThere);
  return partsIn(whole, (part) => part.kind === 'steps' && leadsThere(part), leadsThere)
    .reverse()
    .map(({ parts }) => parts.slice(parts.findIndex(leadsThere) + 1))
    .slice(1)
    .flat();
}

/** A part of an added check can change an old variable as well as a step that stands alone. */
function stateChange(part: Meaning, { step, following, endsTest }: Addition, known: Knowledge): Edit | undefined {
  const { whole } = known;
  if (!whole || !['call', 'loop', 'other'].includes(part.kind)) return undefined;
  const later = once(() => [...following, ...(endsTest ? [] : stepsAfter(step, whole))]);
  const isOld = ({ binding, label }: Meaning): boolean =>
    binding ? known.isOld(binding) : known.declarationsOf(label).length > 0;
  const drained = drainedBy(part).find(
    (name) =>
      isOld(name) && holds(known.valueOf(name.binding as Binding) ?? name, 'call') && isDrainedIn(later(), name),
  );
  if (drained) return unknown(`an added line may use up ${drained.label} before an old check`);
  const callee = part.kind === 'call' ? part.parts[0] : undefined;
  if (!callee) return undefined;
  if (part.label !== 'new' && isWatchedIn(later(), callee))
    return unknown(`an added call of ${callee.label} may be what an old check of it sees`);
  const name = changedBy(part, known.oldMethods).find(
    (each) => !each.origin && !each.isReadOnly && isOld(each) && isCheckedIn(later(), each),
  );
  const what = callee.kind === 'member' && !/^(call|apply|bind)$/.test(callee.label) ? ` of ${callee.label}` : '';
  return name && unknown(`an added call${what} may change ${name.label} before an old check`);
}

function judgePatch(patch: Meaning, known: Knowledge): Edit {
  if (patch.label === 'spy') return unknown('an added line spies on code before an old check');
  if (patch.isSetting) return unknown('an added line changes the environment or the clock before an old check');
  return known.hadPatch?.(patch)
    ? unknown('a mock or a patch was rewritten')
    : weaker('an added line puts a mock or a patch in place before an old check');
}

/** The helpers that were looked into, each with whether it was handed only fresh values. */
type Seen = Map<Meaning, boolean>;

/** The parameters of a helper that take nothing but what its caller hands them, or a constant. */
function handedIn(helper: Meaning): Meaning[] {
  const [{ parts = [] } = {}] = partsIn(helper, ({ kind }) => kind === 'parameters');
  return parts.flatMap((each) => {
    const [name, fallback] = each.kind === 'optional' ? each.parts : [each];
    return name?.kind === 'name' && (!fallback || isConstant(fallback)) ? name : [];
  });
}

/** Finds what an added step could do to the old steps after it. */
export function hazardIn(addition: Addition, given: Knowledge, seen: Seen = new Map()): Edit | undefined {
  const known = { isChecked: checkedAfter(addition, given), ...given };
  const isOld = ({ binding }: Meaning): boolean => binding !== undefined && known.isOld(binding);
  const freshness = (mayBeShared = false) =>
    freshnessIn(known, [known.whole ?? addition.step, ...seen.keys()], mayBeShared);
  const isFresh = (path: Meaning | undefined, mayBeShared: boolean): boolean => freshness(mayBeShared).isFresh(path);
  const helpersOf = (call: Meaning): readonly Meaning[] => {
    const name = rootOf(call);
    const values =
      name?.binding && !name.origin
        ? [known.valueOf(name.binding) ?? []].flat()
        : known.declarationsOf(name?.label ?? '');
    const methods = call.parts[0]?.kind === 'member' ? known.declarationsOf(`.${call.parts[0].label}`) : [];
    return [...values, ...methods].filter(
      (value) => holds(value, 'function') && (call.parts[0] === name || !holds(value, 'route')),
    );
  };

  // The step that it replaces is in doubt already, and did all that the helper does.
  const isCalledAsBefore = (call: Meaning): boolean =>
    !!calleeOf(call) &&
    !!addition.lost?.some((step) => partsIn(step, (each) => calleeOf(each) === calleeOf(call)).length > 0);

  function inHelper(helper: Meaning, { parts: [callee, ...values] }: Meaning, inSubtest: boolean): Edit | undefined {
    const getsFresh = callee?.kind === 'name' && values.every((each) => freshness().isFreshValue(each, true));
    if (seen.has(helper) && (getsFresh || !seen.get(helper))) return undefined;
    const declared = declaredValues(helper);
    const fresh = new Set(getsFresh ? handedIn(helper).map(({ binding }) => binding) : []);
    const parameters = partsIn(helper, ({ kind }) => kind === 'parameters').flatMap(namesIn);
    const own = new Set(namesIn(helper).map(({ binding }) => binding));
    const inner: Knowledge = {
      ...known,
      isOld: (binding) =>
        !fresh.has(binding) &&
        (parameters.some((each) => each.binding === binding) ||
          (!declared.has(binding) && known.isOld(binding)) ||
          !own.has(binding)),
      valueOf: (binding) => (fresh.has(binding) ? literal('') : (declared.get(binding) ?? known.valueOf(binding))),
    };
    return hazardIn(
      { step: helper, following: [], siblings: [], endsTest: false, inSubtest },
      inner,
      seen.set(helper, getsFresh),
    );
  }

  function write(target: Meaning, value: Meaning | undefined): Edit | undefined {
    if (target.kind === 'name') return judgeOverwrite(target, value, addition, known);
    return isFresh(target.parts[0], false) ? undefined : judgeWriteInto(target, value, addition, known);
  }

  /** A call whose result is not used is made for what it does. */
  function effect(part: Meaning): Edit | undefined {
    const [call] = partsIn(
      part,
      ({ kind, isQuestion }) => kind === 'call' && !isQuestion,
      (each) =>
        !!each.isQuestion ||
        ['other', 'list', 'record', 'named', 'member'].includes(each.kind) ||
        (['block', 'branch', 'loop'].includes(each.kind) && !holds(each, 'check', 'test')),
    );
    if (!call) return undefined;
    const isNamed = call.parts[0]?.kind === 'name' || !!call.parts[0]?.origin;
    const isOwnCheck = call.isOfChecker || (isNamed && helpersOf(call).some((helper) => holds(helper, 'check')));
    if (isOwnCheck || (isFresh(rootOf(call), true) && !namesIn(call).some(isOld))) return undefined;
    return unknown(`an added call of ${rootOf(call)?.label ?? 'a function'} may change what an old check sees`);
  }

  // A call that must throw is as much the subject of its check as one that must give a value.
  const subjects = new Set<Meaning | undefined>();

  function look(part: Meaning, isStep: boolean, inSubtest: boolean): Edit | undefined {
    const { kind, label, parts } = part;
    const [first, value] = parts;
    if (isStep && fillsGap(part, known)) return unknown('an added line fills in what the runtime may lack');
    let found: Edit | undefined;
    if (kind === 'skip' && !inSubtest) found = SKIPS;
    else if (kind === 'patch' && label === 'checks') found = REPLACES_CHECKS;
    else if (kind === 'patch' && !(inSubtest && label === 'scoped')) found = judgePatch(part, known);
    else if (kind === 'assign' && first)
      found = targetsOf(first)
        .map((target) => write(target, value))
        .find(Boolean);
    else if (kind === 'route' && !isFresh(rootOf(first), true) && known.mentions(label) && !isUnasked(part, known.says))
      found = unknown(`an added route may answer an old request for /${label}`);
    else if (kind === 'route')
      // Its handler runs for its own path alone.
      return parts
        .map((each) =>
          each.kind === 'function' && !holds(each, 'assign', 'patch', 'skip') ? undefined : look(each, false, true),
        )
        .find(Boolean);
    else if (
      kind === 'declare' &&
      first?.kind === 'name' &&
      !first.binding &&
      addition.following.some((step) => mentions(step, first))
    )
      found = unknown(`an added ${first.label} hides the one that an old step uses`);
    else if (kind === 'mutation' && !isFresh(first, false))
      found = unknown(`an added ${label} changes ${rootOf(first)?.label ?? 'a value'} before an old check`);
    else if (kind === 'call' && !isCalledAsBefore(part))
      found = helpersOf(part)
        .map((helper) => inHelper(helper, part, inSubtest))
        .find(Boolean);
    if (seen.size === 0) found ??= stateChange(part, addition, known);
    if (kind === 'check') subjects.add(soleStepOf(first));
    if (isStep && !inSubtest && !found && !((part.isResult || subjects.has(part)) && seen.size > 0)) {
      const isUnused = (name: Meaning): boolean =>
        !addition.siblings.some((step) => step !== part && mentions(step, name));
      const isIdle =
        part === addition.step && seen.size === 0 && kind === 'declare' && first && namesIn(first).every(isUnused);
      found = isIdle && value && !isOneDeclaration(known.whole) ? effect(value) : effect(part);
    }
    for (const each of parts) found ??= look(each, kind === 'steps', inSubtest || kind === 'test');
    return found;
  }
  return look(addition.step, true, !!addition.inSubtest);
}

/** The first value of each variable that a piece of code declares. */
export function declaredValues(whole: Meaning): Map<Binding, Meaning> {
  const values = new Map<Binding, Meaning>();
  for (const {
    parts: [target, value],
  } of partsIn(whole, ({ kind }) => kind === 'declare'))
    for (const { binding } of target ? namesIn(target) : [])
      if (binding && value && !values.has(binding)) values.set(binding, value);
  return values;
}
