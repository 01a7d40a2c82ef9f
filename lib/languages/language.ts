import type { Ecosystem } from '../base/vocabulary/ecosystems.ts';
import type { DeclaredReader } from '../syntax/declared.ts';
import type { CallRules } from '../syntax/hazards.ts';
import type { ImportReader } from './imports.ts';
import type { Tests } from './tests.ts';
import type { Declarations } from './tree-sitter/declaration.ts';

/** All that is known of one language. Every hook loads this object, so a heavy member is a function that imports it. */
export interface Language {
  readonly name: string;
  /** Its extensions, each with the name that the graph reports for it. */
  readonly extensions: Readonly<Record<string, string>>;
  /** The programs by which the first line of a script with no extension says that it is in this language, and as which. */
  readonly scripts?: { readonly program: RegExp; readonly extension: string };
  /** The names of the files that decide how the code below them is found and compiled. */
  readonly manifests?: RegExp;
  /** Where the packages that it imports come from. */
  readonly ecosystem?: Ecosystem;
  /** The name under which a package of its ecosystem is likely imported, where that is not its own. */
  importedAs?(): Promise<(name: string) => string>;
  /** Set if indentation is code. The digests in stored findings rest on this. */
  readonly indentMatters?: true;
  /** Set if an import names a folder and not a file. */
  readonly importsFolders?: true;
  /** The name of the source file that makes its folder a package. */
  readonly packageMark?: string;
  /** The names by which a rule may know an imported package, where that is not by its path with `/` for each dot. */
  packageNames?(name: string): string[];
  /** Whether a config could make this specifier lead into the project. */
  mayBeAlias?(specifier: string): boolean;

  /** How the built-in backend reads its imports. */
  imports?(): Promise<ImportReader>;
  /** What the tree-sitter backend adds to that: how each imported file is used. */
  treeSitter?(): Promise<Declarations>;
  /** The names of the files that decide where an import leads. */
  readonly resolverConfig?: RegExp;
  /** The end of a module's path that an import leaves out. */
  readonly moduleSuffix?: RegExp;
  /** Its files that its own tools pass over, which the graph leaves out by default. */
  readonly passedOver?: RegExp;
  /** Its files that are inputs of tests, often broken on purpose. Their imports are never read. */
  readonly testInputs?: RegExp;
  /** Its files that serve tools and are never run. */
  readonly tooling?: RegExp;
  /** The ways in which a line of its code asks whether it is under test. */
  readonly signsOfTest?: readonly RegExp[];
  /** Reads the names that a file declares, to which documents are linked. */
  declared?(): Promise<DeclaredReader>;
  /** Matches each text in which such a name may be declared, so that a file which only uses a name need not be parsed. */
  readonly declaring?: RegExp;
  dangerousCalls?(): Promise<CallRules>;
  /** Without this, its test files are guarded whole. */
  readonly tests?: Tests;
}
