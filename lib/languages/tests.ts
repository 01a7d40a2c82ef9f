import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { FunctionRules } from '../syntax/functions.ts';
import type { MeaningReader } from '../syntax/meaning.ts';
import type { Instrumenter, Splice } from '../syntax/mutation.ts';
import type { Outline, Reference, TestCase, TreeReader, Unit } from '../syntax/outline.ts';
import type { Repeats } from '../syntax/repeats.ts';
import type { SyntaxTree } from '../syntax/tree.ts';
import type { Edge } from './contract.ts';
import type { Linker } from './linker.ts';
import type { Harness, Surroundings, TestFiles } from './test-code.ts';

/** What a language says of its tests. Each optional member is a way in which it departs from the usual. */
export interface Tests {
  /** Those of its extensions that can be outlined. */
  readonly extensions: readonly string[];
  reader(): Promise<TreeReader>;
  /** Without this, any edit to a unit is in doubt. */
  meanings?(): Promise<MeaningReader>;
  /** Without this, a changed harness is not tried on a test of this language that fails. */
  failing?(): Promise<Failing>;
  /** The same for a test that only warns, where a harness can make that a failure. */
  warning?(): Promise<Failing>;
  /** For the lines of a test that stands alone, where prose may lie between its examples. */
  withoutProse?(lines: readonly string[]): string[];
  /** Without this, no run can show that a test does not call a function of the test code. */
  tripwire?(): Promise<Tripwire>;
  /** Without this, its code gets no mutants. */
  instrumenter?(): Promise<Instrumenter>;
  /** Its constants and macros get no mutants. The rest can compare two versions of a test, but not call one hollow. */
  readonly onlyCompares?: true;
  /** The titles of the tests that are built apart from the code, where no mutant reaches them. */
  readonly builtApart?: RegExp;
  /** Without this, tests are chosen by its files and never by its functions. */
  functions?(): Promise<FunctionRules>;
  /** Code that asks a bundler for the text of a script, which must then come with no probes in it. */
  readonly takesText?: RegExp;
  /** Set if a probe sees every file of it that a run loads, and none is read in any other way unseen. */
  readonly isSeenLoading?: true;
  /** Set if its parser takes code that its compiler refuses. */
  readonly needsCompiling?: true;
  /** The files that nobody writes by hand or that hold no code, which get none. */
  readonly generatedFile?: RegExp;
  /** Without this, no test of it is suspected of going empty. */
  repeats?(): Promise<Repeats>;
  /** Set if its tests may stand in a file of the product. Only a text that `sign` matches holds any. */
  readonly inline?: { readonly sign: RegExp; load(): Promise<InlineTests> };
  /** Without this, a file's path tells whether it is test code, and its imports where its names lead. */
  linker?(project: Project, snapshot: Snapshot, isTestCode: (path: string) => boolean): Promise<Linker>;
  /** Where a config may say which names are those of tests: what it says for each file, as its reader's `outline` takes it. */
  namingOf?(project: Project, snapshot: Snapshot, files: readonly string[]): Promise<(file: string) => string>;
  /** Captures each name that its product code declares, where the usual keywords do not show them. */
  readonly productName?: RegExp;
  /** Set if a bare carriage return ends no line, and so no comment. */
  readonly keepsBareReturns?: true;

  /** Files that are test support, whatever their name, if their text shows it. */
  readonly helpers?: { readonly among: RegExp; readonly sign: RegExp };
  /** Test files, support files and the hooks beside features, beyond the names that all languages use. */
  readonly testFile?: RegExp;
  readonly supportFile?: RegExp;
  readonly stepHooksFile?: RegExp;
  /** The file that marks the root of a package. */
  readonly packageFile?: string;

  /** Reads what follows the path in a locator. Usually that is titles joined by ` > `. */
  parseFragment?(text: string, behaviorId: string | undefined): { fragment: string; row?: string | undefined };
  /** Writes what follows the path, with the mark that parts the two. */
  spellFragment?(titles: readonly string[]): string;
  /** The tests of a fragment that is not made of titles. */
  findTests?(outline: Outline, fragment: string): readonly TestCase[] | undefined;
  /** Set if a title is an identifier, which the files named after a test spell as it is. */
  readonly titlesAreNames?: true;

  /** Set if the files of a folder share their names, and an import names a folder whose members follow it. */
  readonly sharesFolder?: true;
  /** Whether a suite has names of its own. Usually each has. */
  isScope?(suite: Unit): boolean;
  /** Set if a name may mean its declaration in any scope around it, and not only in the nearest. */
  readonly seesEveryScope?: true;
  /** Set if a later test or suite replaces one of the same name: what to tell the user who has two. */
  readonly namesakeWarning?: string;

  /** Which of the files that an import loads it stands for, and the name that it takes there. Usually the last. */
  moduleOf?(loaded: readonly string[], reference: Reference): { name: string; to: string; files: readonly string[] };
  /** Where a reference leads, for a language in which it need not be spelled as an import is. */
  resolve?(edges: readonly Edge[], reference: Reference): { name: string; to: string; files: readonly string[] };
  /** Set if `Helpers.check` names one member of a class, and not the class as a whole. */
  readonly hasStaticMembers?: true;
  /** Set if no config can point an import at another file. */
  readonly hasNoAliases?: true;
  /** The folders, module and members that a string such as `shop.cart.total` goes through. */
  stepsOfPointer?(pointer: string): string[];
  /** The modules whose names are the same whether a file imports them or takes them as globals. */
  readonly givesGlobals?: RegExp;

  surroundings(code: TestFiles, file: string, harness: Harness): Surroundings | Promise<Surroundings>;
  /** A folder whose code may serve a test file that imports none of it. */
  servingFolder?(file: string): string;
  /** The suite whose tests a hook serves, where that is not the one around it. */
  scopeJoinedBy?(hook: Unit): number | undefined;
  /** The tag expression that limits a hook. */
  tagLimitOf?(hook: Unit): string | undefined;
  /** Whether a unit loads its modules only to run them, so that their tests become those of its own file. */
  includes?(unit: Unit): boolean;
  /** The title of the scenario that a unit runs. */
  scenarioOf?(unit: Unit): string | undefined;
  /** The names of the suites that a suite extends, and whether it may have tests from them. */
  basesOf?(suite: Unit): readonly string[] | undefined;
  inheritsTests?(suite: Unit): boolean;
  /** The members of its class that a unit names. */
  ownMembersOf?(unit: Unit): string[];
  /** The files that may stand in for a mocked module, and what tells any such file. */
  mocksOf?(code: TestFiles, file: string, specifier: string, target: string): string[];
  readonly mockFile?: RegExp;
  readonly snapshots?: SnapshotFormat;

  /** What a unit is to a test, completing "… changed", where its role does not say. */
  describe?(unit: Unit): string | undefined;
  /** Whether a suite that lists no test can have none. */
  isEmptySuite?(suite: Unit): boolean;
  /** The marks by which a runner's config may choose a test, besides its tags. */
  marksOf?(unit: Unit): string[];
  /** What in a file's path keeps its tests from running. */
  exclusionByPath?(file: string): string | undefined;
}

/** How a file that holds both product code and tests comes apart. The trees are as their parser gave them. */
export interface InlineTests {
  /** Where its test code stands, in order. */
  spansOf(tree: SyntaxTree): readonly Span[];
  /** The product code of one version with the test code of another, which may be empty. */
  join(product: SyntaxTree, tests: SyntaxTree): string;
  /** Set if the tests of other files can use that code. */
  readonly servesOthers?: true;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The edit that makes a test fail at once, as a check would, with some plain words. The tree is as its parser gave it. */
export type Failing = (tree: SyntaxTree, test: Unit, words: string) => Splice | undefined;

/** The edit that makes a call of the function at an offset fail the run, even where the caller catches errors. */
export type Tripwire = (tree: SyntaxTree, start: number, words: string) => Splice | undefined;

export interface SnapshotFormat {
  /** The files that may hold the snapshots of a test file. */
  filesOf(testFile: string): string[];
  /** Matches the start of each entry, and captures its name. */
  readonly head: RegExp;
  /** Matches up to the quote that opens a snapshot in the test itself. */
  readonly inline?: RegExp;
  /** The titles in such a name, joined by a space or ` > `. */
  titleOf(name: string): string;
  /** An entry in the one spelling that stands for those of all versions of its runner. */
  respelled?(entry: string): string;
}
