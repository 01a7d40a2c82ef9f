import { once } from '../../base/collections.ts';
import {
  calleeOf,
  holds,
  isConstant,
  literal,
  type Meaning,
  namesIn,
  partsIn,
  rootOf,
  textIn,
} from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';
import { type Around, type Edit, unknown, weaker } from './edit.ts';
import { freshnessIn, targetsOf, type Variables } from './freshness.ts';
import { isUnasked } from './routes.ts';
import { changedBy, drainedBy, isCheckedIn, isDrainedIn, isWatchedIn } from './state-changes.ts';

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
}

export interface Knowledge extends Variables, Pick<Around, 'declarationsOf' | 'mentions' | 'says' | 'checksInCleanUp'> {
  /** The methods that the old version calls, where there is one. */
  readonly oldMethods?: ReadonlySet<string>;
  /** The new version, in which a nested list of steps has others after it. */
  readonly whole?: Meaning;
}

export const SKIPS = weaker('an added line skips the test, or excuses its failure');
export const REPLACES_CHECKS = weaker('an added line replaces what the checks are made with');

const isAlike = (a: Meaning, b: Meaning): boolean => a.binding === b.binding && a.label === b.label;
const mentions = (part: Meaning, name: Meaning): boolean => namesIn(part).some((each) => isAlike(each, name));

const isField = ({ kind, parts: [owner] }: Meaning): boolean =>
  kind === 'member' && owner?.kind === 'name' && /^(self|cls)$/.test(owner.label);

/** Where a hook keeps what it makes for the tests, under a name that is new and so replaces nothing. */
export const isNewField = (part: Meaning, old: Pick<Around, 'mentions'>): boolean =>
  isField(part) && !old.mentions(`.${part.label}`);

const writesInto = ({ kind, parts: [target] }: Meaning, { label }: Meaning): boolean =>
  kind === 'assign' && !!target && targetsOf(target).some((each) => rootOf(each)?.label === label);

/** Whether a write joins others that gather results in a variable, under a key that the old test does not spell. */
function collectsAnew(target: Meaning, name: Meaning, { step, siblings }: Addition, old: Knowledge): boolean {
  const [owner, ...key] = target.parts;
  const texts =
    target.kind === 'member'
      ? [target.label]
      : key.flatMap((each) => partsIn(each, () => true)).flatMap((each) => textIn(each) ?? []);
  const gathers = (each: Meaning): boolean => partsIn(each, (part) => writesInto(part, name)).length > 0;
  return (
    owner === name &&
    !!name.binding &&
    texts.some((text) => !old.mentions(text)) &&
    siblings.some((each) => each !== step && gathers(each))
  );
}

/** A statement that declares several names of a file or a suite, any of which other tests may use. */
const isOneDeclaration = (whole: Meaning | undefined): boolean =>
  whole?.kind === 'steps' &&
  whole.parts.every(({ kind, parts: [name] }) => kind === 'declare' && name?.kind === 'name' && name.label !== '_');

/** Whether the old steps that follow set a variable afresh before any of them reads it. */
function isUnread(name: Meaning, { following, siblings, endsTest }: Addition): boolean {
  // A function that was made earlier can read it at any time.
  const inFunctions = siblings.flatMap((step) => partsIn(step, ({ kind }) => kind === 'function'));
  if (following.length > 0 && inFunctions.some((each) => mentions(each, name))) return false;
  const next = following.find((step) => mentions(step, name));
  if (!next) return name.binding !== undefined && endsTest;
  // Any step may reach a variable from outside the unit, through a helper or a hook.
  if (!name.binding && next !== following[0]) return false;
  const [target, value] = next.parts;
  const isOverwritten = next.kind === 'assign' && next.label === '=' && target && value && !mentions(value, name);
  return !!isOverwritten && targetsOf(target).some((each) => each.kind === 'name' && isAlike(each, name));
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
export function hazardIn(addition: Addition, known: Knowledge, seen: Seen = new Map()): Edit | undefined {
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

  function inHelper(helper: Meaning, { parts: [callee, ...given] }: Meaning): Edit | undefined {
    const getsFresh = callee?.kind === 'name' && given.every((each) => freshness().isFreshValue(each, true));
    if (seen.has(helper) && (getsFresh || !seen.get(helper))) return undefined;
    const values = declaredValues(helper);
    const fresh = new Set(getsFresh ? handedIn(helper).map(({ binding }) => binding) : []);
    const parameters = partsIn(helper, ({ kind }) => kind === 'parameters').flatMap(namesIn);
    const own = new Set(namesIn(helper).map(({ binding }) => binding));
    const inner: Knowledge = {
      ...known,
      isOld: (binding) =>
        !fresh.has(binding) &&
        (parameters.some((each) => each.binding === binding) ||
          (!values.has(binding) && known.isOld(binding)) ||
          !own.has(binding)),
      valueOf: (binding) => (fresh.has(binding) ? literal('') : (values.get(binding) ?? known.valueOf(binding))),
    };
    return hazardIn({ step: helper, following: [], siblings: [], endsTest: false }, inner, seen.set(helper, getsFresh));
  }

  function write(target: Meaning, value: Meaning | undefined): Edit | undefined {
    const name = rootOf(target);
    if (target.kind !== 'name') {
      if (isFresh(target.parts[0], false)) return undefined;
      const what = name?.label ?? 'a value';
      if (name?.binding && !isOld(name) && known.valueOf(name.binding)?.label === 'new')
        return unknown(`an added line writes into ${what}, which may hold what an old check sees`);
      // What a hook or a helper keeps is an input, where a test itself may be overwriting a result.
      const isInput = known.whole?.kind === 'test' ? isNewField(target, known) : isField(target);
      if (isInput && value && !holds(value, 'function'))
        return unknown(`an added line sets ${what}.${target.label} before an old check`);
      if (name && value && collectsAnew(target, name, addition, known) && !holds(value, 'function'))
        return unknown(`an added line gives ${what} a new key before an old check`);
      return addition.lost?.some((step) => name && partsIn(step, (each) => writesInto(each, name)).length > 0)
        ? unknown(`the steps that write into ${what} were rewritten`)
        : weaker(`an added line writes into ${what} before an old check`);
    }
    if ((target.binding && !isOld(target)) || isUnread(target, addition)) return undefined;
    const setters = addition.lost?.filter((step) => partsIn(step, (each) => writesInto(each, target)).length > 0) ?? [];
    const { kind } = addition.step;
    if (setters.some((step) => step.kind === 'branch' || kind === 'branch'))
      return unknown(`the condition under which ${target.label} is set was changed`);
    if (/^(loop|attempt|block)$/.test(kind) && setters.some((step) => step.kind === kind))
      return unknown(`the steps that set ${target.label} were rewritten`);
    if (target.binding && !known.valueOf(target.binding) && addition.lost?.some(({ kind }) => kind === 'declare'))
      return unknown(`the step that sets ${target.label} was rewritten`);
    // A setting that the old test does not name may only choose a path through the code, which mutants can judge.
    if (!target.binding && !known.mentions(target.label) && value && !holds(value, 'function', 'call'))
      return unknown(`an added line sets ${target.label} before an old check`);
    return weaker(`an added line overwrites ${target.label} before an old check`);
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

  function look(part: Meaning, isStep: boolean, inSubtest: boolean): Edit | undefined {
    const { kind, label, parts } = part;
    const [first, value] = parts;
    let found: Edit | undefined;
    if (kind === 'skip' && !inSubtest) found = SKIPS;
    else if (kind === 'patch' && label === 'checks') found = REPLACES_CHECKS;
    else if (kind === 'patch' && label === 'spy') found = unknown('an added line spies on code before an old check');
    else if (kind === 'patch' && !(inSubtest && label === 'scoped'))
      found = weaker('an added line puts a mock or a patch in place before an old check');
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
        .map((helper) => inHelper(helper, part))
        .find(Boolean);
    if (seen.size === 0) found ??= stateChange(part, addition, known);
    if (isStep && !inSubtest && !found && !(part.isResult && seen.size > 0)) {
      const isUnused = (name: Meaning): boolean =>
        !addition.siblings.some((step) => step !== part && mentions(step, name));
      const isIdle =
        part === addition.step && seen.size === 0 && kind === 'declare' && first && namesIn(first).every(isUnused);
      found = isIdle && value && !isOneDeclaration(known.whole) ? effect(value) : effect(part);
    }
    for (const each of parts) found ??= look(each, kind === 'steps', inSubtest || kind === 'test');
    return found;
  }
  return look(addition.step, true, false);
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
