import { perObject } from '../base/collections.ts';
import type { Binding, Resolve } from './scopes.ts';
import type { SyntaxNode, SyntaxTree, Unparsed } from './tree.ts';

/** A module that some code names, and the name that it takes from it: `*` for all of it, and '' for none. */
export interface Reference {
  readonly specifier: string;
  readonly name: string;
  /** A `mock` is replaced by its twin under `__mocks__`, if it has one. A `snapshot` is a path, and guarded wherever it lies. */
  readonly as?: 'mock' | 'snapshot' | undefined;
}

/** What a stretch of code says. */
export interface Content {
  /** Of its tokens, less what a formatter may change, its `modules` and its `pointers`. */
  readonly digest: string;
  readonly line: number;
  readonly endLine: number;
  /** Its offsets in the text, by which its node can be found again in the tree. */
  readonly start?: number | undefined;
  readonly end?: number | undefined;
  /** The names that it takes from around it, each with the members that follow it: `helpers.login`. */
  readonly uses: readonly string[];
  readonly modules?: readonly Reference[] | undefined;
  /** Its strings that may point at a file, and must then follow its moves: `./db`, `src/cli.js`, `shop.cart.total`. */
  readonly pointers?: readonly string[] | undefined;
  /** Its strings that could name a file or a folder. */
  readonly paths?: readonly string[] | undefined;
}

/** A part of a test: a check that it makes, a row of its table, or a subtest that it starts. */
export interface Piece {
  readonly line: number;
  /** The title of a subtest or a row, where it is written out. */
  readonly title?: string | undefined;
  /** For a check, set if it is of types alone, so that running it proves nothing. */
  readonly isStatic?: true | undefined;
}

export interface TestBody {
  readonly checks: readonly Piece[];
  readonly rows: readonly Piece[];
  readonly subtests: readonly Piece[];
}

/** How a unit is found by the code that needs it. */
interface Naming {
  /** `*` for an import that brings in every name of its module. */
  readonly declares?: readonly string[] | undefined;
  /** The names under which other files can import it. `*` passes on every name of its module. */
  readonly exports?: readonly string[] | undefined;
  /** A declaration that is only another name for something, so that what acts on it acts on that. */
  readonly isAlias?: true | undefined;
  /** The name under which a runner hands it to whatever asks, and the names that it asks for. */
  readonly fixture?: string | undefined;
  readonly requests?: readonly string[] | undefined;
  /** The Gherkin steps that it runs, with the examples filled in, and regular expressions for those that it serves. */
  readonly steps?: readonly string[] | undefined;
  readonly stepPatterns?: readonly string[] | undefined;
}

/** What a unit does as its file loads. */
interface Loading {
  /** The names that it calls. */
  readonly calls?: readonly string[] | undefined;
  /** What calling this declaration does beyond its result: add `tests`, or add `set-up` such as hooks and mocks. */
  readonly registers?: 'tests' | 'set-up' | undefined;
  /** For `app.use(…)` or a method, the name that it acts on. If that is a declaration, this unit belongs to it. */
  readonly amends?: string | undefined;
  /** For `app.get('/users/:id', …)`, the first step of the path that it serves: `users`. */
  readonly route?: string | undefined;
  /** An effect that reaches past its scope, to every test of the file. */
  readonly fileWide?: true | undefined;
  /** Code that compiled without it does the same with it, so it may be added freely. */
  readonly isInert?: true | undefined;
}

/** How a runner knows and chooses a test or a suite. */
interface Listing {
  readonly title?: string | undefined;
  /** What some reports call it in the place of its title. */
  readonly shownAs?: string | undefined;
  /** For a title that is filled in at run time, the fixed texts between its gaps. */
  readonly titleParts?: readonly string[] | undefined;
  /** Set on a test whose runner reports each of its rows as a test inside a suite of its title. */
  readonly isSuiteOfRows?: true | undefined;
  /** Its own tags, with their `@`. */
  readonly tags?: readonly string[] | undefined;
  /** Marked so that the runner leaves the other tests out. */
  readonly focused?: true | undefined;
  /** Its own text decides whether it runs, so no edit to the product can have kept it from running. */
  readonly mayBeSkipped?: true | undefined;
}

/**
 * One statement of a test file or a test-support file, in terms that hold for any language.
 *
 * - `test`: a test case.
 * - `suite`: what encloses tests, less its body. A loop or a condition around tests is a suite with no title.
 * - `declaration` and `import`: guarded for a test that names them, directly or not.
 * - `effect`: a hook, a mock or any other statement. Guarded for every test in its scope, unless it only `amends`.
 *
 * What only one language means is in the traits of its folder, and is read only there.
 */
export interface Unit extends Content, Naming, Loading, Listing {
  readonly role: 'test' | 'suite' | 'declaration' | 'import' | 'effect';
  /** The index of the enclosing suite, or of the declaration of a helper that registers tests, or -1. */
  readonly scope: number;
  /** For a test, what it is made of. */
  readonly body?: TestBody | undefined;
  /** A test to which the other statements of its file are the code under test. */
  readonly standsAlone?: true | undefined;
}

/** Stands for a tag that is not known until the file runs. */
export const COMPUTED_TAG = '@?';

export interface Outline {
  readonly units: readonly Unit[];
  /** Of the whole file's tokens, for when all of it is guarded. */
  readonly digest: string;
  /** Why the units cannot be trusted. There are then none. */
  readonly problem?: string | undefined;
  /** The name of the language that read it. */
  readonly language?: string | undefined;
  /** The package whose names the file shares. */
  readonly namespace?: string | undefined;
}

/** A file's tree as it stands whichever formatter last ran, with its names resolved. */
export interface Code extends SyntaxTree {
  readonly resolve: Resolve;
}

/** The same for a whole file, whose comments or strings may hold more code. */
export interface FileCode extends Code {
  /** The root as the parser gave it. */
  readonly parsed: SyntaxNode;
  /** Reads other code of its grammar, such as the examples in a docstring. */
  read(text: string): Code | Unparsed;
}

/** How a language's test code is read from its syntax tree. Outlines are cached by content. */
export interface TreeReader {
  /** The name of its parser. */
  readonly grammar: string;
  /** Set if its files are prose, and only some stretches of them are for that parser. */
  readonly isOfDocuments?: true;
  /** For a text that the grammar refuses, one with the same meaning and offsets that it may accept. */
  respell?(text: string): string;
  /** Takes out of a tree what a formatter may change, and nothing else. */
  canonical(tree: SyntaxTree): SyntaxNode;
  /** Every name that a canonical tree declares. */
  bindings(root: SyntaxNode): Binding[];
  /** `naming` is what the project's config says of the names of tests, in the language's own terms. */
  outline(code: FileCode, naming?: string): Outline;
  /**
   * The same with no parser, for a language whose tokens tell its units apart. Its files then have empty trees, and only
   * `read` parses. `isTestOnly` is set, in a language with a linker, if all of the file is test code.
   */
  outlineText?(text: string, isTestOnly: boolean): Outline;
}

export interface TestCase {
  readonly index: number;
  readonly unit: Unit;
  /** The titled suites around it, outermost first, and then itself. */
  readonly chain: readonly Unit[];
  readonly titles: readonly string[];
}

/** The indexes of the suites around a unit, innermost first, ending with -1 for the file. */
export function scopesOf(outline: Outline, unit: Unit): number[] {
  const scopes = [unit.scope];
  while (scopes.at(-1) !== -1) scopes.push((outline.units[scopes.at(-1) as number] as Unit).scope);
  return scopes;
}

/** The index of the innermost helper in whose body a unit stands, or -1. */
export function helperAround(outline: Outline, unit: Unit): number {
  return scopesOf(outline, unit).find((scope) => outline.units[scope]?.role !== 'suite') ?? -1;
}

export function hasTag(unit: Unit, id: string): boolean {
  return unit.tags?.some((own) => own.toUpperCase() === `@${id}`) ?? false;
}

/** The tags of a unit and of the suites around it. */
export function inheritedTags(outline: Outline, unit: Unit): string[] {
  return [...(unit.tags ?? []), ...scopesOf(outline, unit).flatMap((scope) => outline.units[scope]?.tags ?? [])];
}

/** The tests that a file registers by itself. Those in a helper run only where it is called. */
export const testCases = perObject((outline: Outline): readonly TestCase[] =>
  outline.units.flatMap((unit, index) => {
    if (unit.role !== 'test' || helperAround(outline, unit) !== -1) return [];
    const suites = scopesOf(outline, unit).flatMap((scope) => outline.units[scope] ?? []);
    const chain = [...suites.reverse(), unit].filter((link) => link.title !== undefined);
    return [{ index, unit, chain, titles: chain.map((link) => link.title as string) }];
  }),
);
