import { groupBy, perObject } from '../base/collections.ts';
import type { FileCode, Unit } from './outline.ts';
import type { Binding } from './scopes.ts';

/**
 * What test code does, in terms that hold for any language. It has no types, titles, messages or logging, and
 * spellings that the language treats alike are one.
 *
 * | Kind | Label | Parts |
 * |---|---|---|
 * | `name` | the name | |
 * | `literal` | its value; a string starts with `"` | |
 * | `member` | the member's name | what it is taken from |
 * | `call` | `new` if it constructs | the callee, then the arguments |
 * | `named` | a key, or an argument's keyword | the value |
 * | `record`, `list` | any type that shapes the value | `named` parts and spreads; the items |
 * | `function` | marks that matter, such as `generator` | `parameters`, `steps` |
 * | `parameters` | | each a pattern, or an `optional` |
 * | `optional` | | a `name`, and what it is when left out |
 * | `steps` | | statements, in order. A statement that is an expression is that expression. |
 * | `declare`, `assign` | for `assign` the operator, `=` if plain | the target, then any value |
 * | `check` | the matcher, with `not` or `awaited` in it | the subject, then what is expected |
 * | `rows` | | the rows of a table: each is tried by itself, so more can only test more |
 * | `row` | | a row whose columns are variables of the code that tries it: an `optional` for each, with its value |
 * | `test` | its modifiers; `alone` if it shares no state with the steps around it, `spec` if its runner takes it for a test of its own | any options and `rows`, then a `function` or `steps`. A subtest and a suite are such too. |
 * | `block` | | any parts, then `steps` that run once and whose failure is not caught, as under `with` |
 * | `branch` | | the condition, `steps`, and any other `steps` |
 * | `attempt`, `loop` | | any parts. An `attempt` may swallow a failure. |
 * | `exit` | `return`, `break`, `done`… | any value. It leaves the function or the loop that it stands in. |
 * | `skip` | | any parts. It ends or excuses the test from wherever it stands: a skip, an expected failure, a retry, the end of the process. |
 * | `patch` | `scoped` if it ends with the subtest that it stands in, `checks` if it reaches checks that stand before it, `spy` if the real code still runs | any parts. It replaces something that other code sees: a mock, a spy, fake timers, `recover`. |
 * | `mutation` | the method | what it changes in place, then the arguments |
 * | `route` | the first step of its path | the server, then the arguments |
 * | `other` | the node's type and marks | its parts. Equal only to its like. |
 */
export interface Meaning {
  readonly kind: Kind;
  readonly label: string;
  readonly parts: readonly Meaning[];
  /** For a `name` that is declared inside the unit. The name of the unit itself has none. */
  readonly binding?: Binding | undefined;
  /** For a `name` or a `member` that is imported, its full name. Two that share one are the same, however they are spelled. */
  readonly origin?: string | undefined;
  /**
   * For a list, a record, or what reads one by name: where its items go next. That is `TRIED` if each is tried by
   * itself, or else the name under which they are kept. A use that does them no harm gives its own name, any other none.
   */
  readonly feeds?: string | undefined;
  /** For a `test` among many that nest, its title. That only says which to compare it with. */
  readonly title?: string | undefined;
  /** For a `patch` that does nothing but give some names a meaning, those names. */
  readonly defines?: readonly string[] | undefined;
  /** Set on a `patch` that replaces no code, but changes a variable of the environment, the folder or the clock. */
  readonly isSetting?: true | undefined;
  /** Set on an `other` that holds a parameter and its type, which only a decorator could act on. */
  readonly isHint?: true | undefined;
  /** Set on a `call` that only asks about its arguments, and changes nothing. */
  readonly isQuestion?: true | undefined;
  /** Set on a `call` that is a step, of a helper that checks something and gives nothing back. */
  readonly isOfChecker?: true | undefined;
  /** Set on a step that is the value of its block, which the code around it uses. */
  readonly isResult?: true | undefined;
  /** For a `name`, set if no method that is called on it can change its value. */
  readonly isReadOnly?: true | undefined;
  /** For a `check` of what is thrown, how many of the steps before it may throw in the place of its subject. */
  readonly covers?: number | undefined;
  /** For a `function` whose body runs as soon as it is called, its offset in the file. */
  readonly start?: number | undefined;
  /** For a `check` that opens or ends a stretch of steps, so that no other may change places with it. */
  readonly isBoundary?: true | undefined;
  /** For a `check` whose subject holds steps, set if it lets them run to their end. */
  readonly letsFinish?: true | undefined;
  /** Set on a step that runs once a test is over: after each one, or after all those of its suite. */
  readonly cleansUp?: CleansUp | undefined;
}

export type Kind =
  | 'name'
  | 'literal'
  | 'member'
  | 'call'
  | 'named'
  | 'record'
  | 'list'
  | 'function'
  | 'parameters'
  | 'optional'
  | 'steps'
  | 'declare'
  | 'assign'
  | 'check'
  | 'rows'
  | 'row'
  | 'test'
  | 'block'
  | 'branch'
  | 'attempt'
  | 'loop'
  | 'exit'
  | 'skip'
  | 'patch'
  | 'mutation'
  | 'route'
  | 'other';

export const TRIED = '';
/** The name of what a file gives as a whole. */
export const EXPORTED = 'exports';

export type CleansUp = 'each' | 'all';

export type IsSame = (old: Meaning, current: Meaning) => boolean;

/** The file of a unit and the project around it, for code whose meaning depends on a manifest or a config. */
export interface Whereabouts {
  readonly file: string;
  paths(): Iterable<string>;
  /** Nothing, for a file that is missing or very large. */
  read(path: string): string | undefined;
}

/** The labels with which a language asks whether a list, a set or a table has an entry. */
export interface LookUps {
  /** Of `and` and `or`. */
  readonly joins: RegExp;
  readonly subscript: RegExp;
  readonly equals: RegExp;
  /** Of an operator that takes the entry, then the list. */
  readonly isIn?: RegExp;
  /** Of the list's own methods that take an entry. */
  readonly methods?: RegExp;
  /** Of a library's functions that take the list first. */
  readonly functions?: RegExp;
  /** Of the functions that make a set of a list. */
  readonly sets?: RegExp;
  /** Of an expression with the parts of a `branch`. */
  readonly choice?: RegExp;
}

/** A name that a file takes from a module, and the one that it gives it. */
export interface ImportedName {
  readonly specifier: string;
  readonly name: string;
  readonly alias: string;
}

export interface Table {
  /** The variables that take a row: a `name`, or a `list` or `record` of them. */
  readonly pattern: Meaning;
  readonly rows: readonly Meaning[];
}

/** How a language says what its test code does. */
export interface MeaningReader {
  /**
   * A test is a `test`. A suite is a `test` with no function, and one that changes nothing for the tests in it has no
   * label and no parts either. A declaration is a `declare` whose target is a `literal` with no label, since names are
   * paired outside. A hook is its call, or its `function`. Nothing, for a unit that cannot be read.
   */
  of(code: FileCode, unit: Unit, whereabouts: Whereabouts): Meaning | undefined;
  /** Whether the second `check` fails whenever the first does. `isSame` takes a part of the first, then of the second. */
  tightens(old: Meaning, current: Meaning, isSame: IsSame): boolean;
  /** Whether a `check` asks only that there is a value. */
  asksForAny?(check: Meaning): boolean;
  /** Whether a `check` asks that its subject is equal to what it expects, and nothing looser. */
  pinsValue?(check: Meaning): boolean;
  /** A part of `whole` in the shape that stands for all that do the same, if it has another. Its parts are in theirs. */
  simpler?(part: Meaning, whole: Meaning): Meaning | undefined;
  readonly lookUps?: LookUps;
  /** Set if its meanings say where each imported name comes from, so that an import may move or be spelled anew. */
  readonly givesOrigins?: true;
  /** Set if a function may name a parameter that it is not given. It is the most that one can take and be treated alike. */
  readonly maxSpareParameters?: number;
  /** Set if a value is neither copied nor converted when it is put in a variable. */
  readonly hasUntypedVariables?: true;
  /** Set if a subtest runs wherever it is started, and its failure is that of the test around it. */
  readonly alwaysRunsSubtests?: true;
  /** The table of a test whose rows run apart from each other, and the test without it. `rowsOf` looks up a name. */
  tableOf?(test: Meaning, rowsOf: (name: Meaning) => Meaning | undefined): (Table & { test: Meaning }) | undefined;
  /** The same, of a suite that is nothing but a loop around its tests. */
  tableAround?(suite: Meaning, rowsOf: (name: Meaning) => Meaning | undefined): Table | undefined;
  /** The steps of a hook that runs before each test, and does no more than they would at its start. */
  setUpIn?(hook: Meaning): readonly Meaning[] | undefined;
  /** The `call` that stands for a test's request of a fixture. */
  fixtureCallIn?(value: Meaning): Meaning | undefined;
  /** A fixture that is made anew for each test and has no clean-up, as a `function` that returns what it gives. */
  fixtureAsFunction?(fixture: Meaning): Meaning | undefined;
  /** The paths, as a test spells them, of the files from which it takes a row for each line. */
  rowFilesOf?(test: Meaning): string[];
  /** Whether a member that a class gained or lost can run only by a call that none of some units makes. */
  isUncalled?(member: Unit, users: readonly Unit[], isNew: boolean): boolean;
  /** A meaning without what runs only on versions of the language that the project does not support. */
  withoutDeadArms?(whole: Meaning, whereabouts: Whereabouts): Meaning;
  /** The imports that a statement tries first, and then those that it falls back on. */
  triedImports?(statement: Meaning): ImportedName[][];
  /** Whether a unit declares a field that each test gets anew. */
  isSetAnew?(unit: Unit): boolean;
  /** Whether an import gives a name the value that it has without it. */
  importsGlobal?(unit: Unit): boolean;
  /** The one full name of what an import takes from outside the project, where it can be had from several modules. */
  originOf?(specifier: string, name: string): string;
  /** Whether the checks of one module ask at least what their namesakes in another do, for code with these words. */
  isStricterModule?(old: string, current: string, mentions: (word: string) => boolean): boolean;
}

export const meaning = (kind: Kind, label = '', parts: readonly Meaning[] = []): Meaning => ({ kind, label, parts });
export const literal = (label: string): Meaning => meaning('literal', label);
export const steps = (parts: readonly Meaning[]): Meaning => meaning('steps', '', parts);

export const feeding = (part: Meaning, feeds: string | undefined): Meaning =>
  feeds === undefined ? part : { ...part, feeds };

export const asSetting = (patch: Meaning, isSetting = true): Meaning => (isSetting ? { ...patch, isSetting } : patch);

/** The text of a string, whose label starts with a quote. */
export const textIn = (part: Meaning | undefined): string | undefined =>
  part?.kind === 'literal' && part.label[0] === '"' ? part.label.slice(1) : undefined;

/** The parts at or below one that fit, without looking inside those that `enters` turns down. */
export function partsIn(
  whole: Meaning,
  fits: (part: Meaning) => boolean,
  enters: (part: Meaning) => boolean = () => true,
  found: Meaning[] = [],
): Meaning[] {
  if (fits(whole)) found.push(whole);
  if (enters(whole)) for (const part of whole.parts) partsIn(part, fits, enters, found);
  return found;
}

/** A copy in which `replace` has had each part, the innermost first. */
export const rewritten = (whole: Meaning, replace: (part: Meaning) => Meaning): Meaning =>
  replace({ ...whole, parts: whole.parts.map((part) => rewritten(part, replace)) });

/** A copy with values in the place of some variables. */
export const substituted = (whole: Meaning, values: ReadonlyMap<Binding | undefined, Meaning>): Meaning =>
  rewritten(whole, (part) => (part.binding && values.get(part.binding)) || part);

/** Some steps in which `join` has had the chance to make one of each step and the one before it. */
export const withJoined = (
  all: readonly Meaning[],
  join: (last: Meaning, step: Meaning) => Meaning | undefined,
): Meaning[] =>
  all.reduce<Meaning[]>((done, step) => {
    const joined = done.length > 0 && join(done.at(-1) as Meaning, step);
    done.splice(joined ? -1 : done.length, 1, joined || step);
    return done;
  }, []);

export const holds = (whole: Meaning, ...kinds: readonly Kind[]): boolean =>
  kinds.includes(whole.kind) || whole.parts.some((part) => holds(part, ...kinds));

export const namesIn = (whole: Meaning): Meaning[] => partsIn(whole, ({ kind }) => kind === 'name');

const namesByBinding = perObject((whole: Meaning) => groupBy(namesIn(whole), ({ binding }) => binding));

/** How often a variable is named, its declaration included. */
export const timesNamed = (binding: Binding, whole: Meaning): number => namesByBinding(whole).get(binding)?.length ?? 0;

/** The name that a part calls, if that is from outside the unit. */
export const calleeOf = ({ kind, label, parts: [callee] }: Meaning): string | undefined =>
  kind === 'call' && label === '' && callee?.kind === 'name' && !callee.binding ? callee.label : undefined;

/** The name at the start of `a.b(c).d`, awaited or not. */
export function rootOf(part: Meaning | undefined): Meaning | undefined {
  if (!part || part.kind === 'name') return part;
  return ['member', 'call', 'other', 'mutation', 'route'].includes(part.kind) ? rootOf(part.parts[0]) : undefined;
}

/** A literal that few checks share, unlike a flag, a digit or an empty value. */
export const isTelling = ({ kind, label }: Meaning): boolean =>
  kind === 'literal' && !/^("?.?|[tT]rue|[fF]alse|null|undefined|None|nil)$/.test(label);

/** Made of literals alone. */
export const isConstant = ({ kind, parts }: Meaning): boolean =>
  ['literal', 'list', 'record', 'named'].includes(kind) && parts.every(isConstant);

/** A hook with the steps of its function marked as clean-up, from the one that `firstOf` picks. */
export function asCleanUp(hook: Meaning, cleansUp: CleansUp, firstOf = (_steps: readonly Meaning[]) => 0): Meaning {
  if (hook.kind !== 'function') return { ...hook, parts: hook.parts.map((part) => asCleanUp(part, cleansUp, firstOf)) };
  const [parameters, body] = hook.parts as [Meaning, Meaning];
  const first = firstOf(body.parts);
  const parts = body.parts.map((step, at) => (at >= first ? { ...step, cleansUp } : step));
  return { ...hook, parts: [parameters, { ...body, parts }] };
}
