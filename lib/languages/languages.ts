import { extensionOf } from '../base/paths.ts';
import { doctest } from './doctest/language.ts';
import { gherkin } from './gherkin/language.ts';
import { go } from './go/language.ts';
import { java } from './java/language.ts';
import { javascript } from './javascript/language.ts';
import type { Language } from './language.ts';
import { python } from './python/language.ts';
import { rust } from './rust/language.ts';
import type { Tests } from './tests.ts';
import type { Declaration, Declarations } from './tree-sitter/declaration.ts';

export const LANGUAGES: readonly Language[] = [javascript, python, go, java, rust, gherkin, doctest];

/** The languages that only the tree-sitter backend knows. */
const graphOnly = (): Promise<Declarations>[] => [
  import('./c/tree-sitter.ts'),
  import('./c-sharp/tree-sitter.ts'),
  import('./css/tree-sitter.ts'),
  import('./dart/tree-sitter.ts'),
  import('./elixir/tree-sitter.ts'),
  import('./haskell/tree-sitter.ts'),
  import('./julia/tree-sitter.ts'),
  import('./kotlin/tree-sitter.ts'),
  import('./lua/tree-sitter.ts'),
  import('./ocaml/tree-sitter.ts'),
  import('./php/tree-sitter.ts'),
  import('./ruby/tree-sitter.ts'),
  import('./scala/tree-sitter.ts'),
  import('./shells/tree-sitter.ts'),
  import('./solidity/tree-sitter.ts'),
  import('./swift/tree-sitter.ts'),
  import('./zig/tree-sitter.ts'),
];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => Object.keys(language.extensions).map((extension) => [extension, language] as const)),
);

export const languageOf = (path: string): Language | undefined => BY_EXTENSION.get(extensionOf(path));

/** Whether a file is code whose tests can be told apart. */
export const isOutlined = (path: string): boolean =>
  languageOf(path)?.tests?.extensions.includes(extensionOf(path)) ?? false;

const TESTS_BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.tests?.extensions.map((extension) => [extension, language] as const) ?? []),
);

/** The language that reads the tests in a file. A document may hold tests, though it is in no language itself. */
export const testLanguageOf = (path: string): Language | undefined => TESTS_BY_EXTENSION.get(extensionOf(path));

/** What that language says of tests. Nothing, if there is none. */
export const testsOf = (path: string): Partial<Tests> => testLanguageOf(path)?.tests ?? {};

/** Whether a file is code of which no mutants can be made. A feature is tried on the code behind its steps. */
export const getsNoMutants = (path: string): boolean =>
  isOutlined(path) && !testsOf(path).instrumenter && !testsOf(path).servingFolder;

/** Whether a file is code of which `prove` can say nothing. */
export const isUnprovable = (path: string): boolean => getsNoMutants(path) || !!testsOf(path).onlyCompares;

export const testsNamed = (language: string | undefined): Partial<Tests> =>
  LANGUAGES.find(({ name }) => name === language)?.tests ?? {};

export async function loadDeclarations(): Promise<Declaration[]> {
  const modules = await Promise.all([...graphOnly(), ...LANGUAGES.flatMap(({ treeSitter }) => treeSitter?.() ?? [])]);
  return modules.flatMap((module) => Object.values(module)).sort((a, b) => (a.name < b.name ? -1 : 1));
}
