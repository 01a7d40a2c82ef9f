/**
 * One statement of a test file or a test-support file, in terms that hold for any language.
 *
 * - `test`: a test case.
 * - `suite`: what encloses tests, less its body. A loop or a condition around tests is a suite with no title.
 * - `declaration` and `import`: guarded for a test that names them, directly or not.
 * - `effect`: a hook, a mock or any other statement. Guarded for every test in its scope, unless it only `amends`.
 */
export interface Unit {
  readonly role: 'test' | 'suite' | 'declaration' | 'import' | 'effect';
  /** The index of the enclosing suite, or -1. */
  readonly scope: number;
  /** Of its tokens, less what a formatter may change and less its `specifiers`. */
  readonly digest: string;
  readonly line: number;
  readonly endLine: number;
  /** The names that it mentions. */
  readonly uses: readonly string[];
  /** The modules that it names, as the code graph's edges spell them. */
  readonly specifiers?: readonly string[] | undefined;
  readonly declares?: readonly string[] | undefined;
  /** The names under which other files can import it. `*` passes on every name of its specifier. */
  readonly exports?: readonly string[] | undefined;
  /** For an import, the name that it takes from its module, or `*` for all of it. */
  readonly imported?: string | undefined;
  /** For an effect such as `app.use(…)`, the name that it acts on. If that is a declaration, the effect belongs to it. */
  readonly amends?: string | undefined;
  readonly title?: string | undefined;
  /** For a title that is filled in at run time, the fixed texts between its gaps. */
  readonly titleParts?: readonly string[] | undefined;
  /** Marked so that the runner leaves the other tests out. */
  readonly focused?: boolean | undefined;
}

export interface Outline {
  readonly units: readonly Unit[];
  /** Of the whole file's tokens, for when all of it is guarded. */
  readonly digest: string;
  /** Why the units cannot be trusted. There are then none. */
  readonly problem?: string | undefined;
}

/** How the tests of one language are outlined. Outlines are cached by content. */
export interface Dialect {
  readonly name: string;
  readonly extensions: readonly string[];
  outline(text: string, extension: string): Outline;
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

const casesOf = new WeakMap<Outline, readonly TestCase[]>();

export function testCases(outline: Outline): readonly TestCase[] {
  const cases =
    casesOf.get(outline) ??
    outline.units.flatMap((unit, index) => {
      if (unit.role !== 'test') return [];
      const suites = scopesOf(outline, unit).flatMap((scope) => outline.units[scope] ?? []);
      const chain = [...suites.reverse(), unit].filter((link) => link.title !== undefined);
      return [{ index, unit, chain, titles: chain.map((link) => link.title as string) }];
    });
  casesOf.set(outline, cases);
  return cases;
}
