import { groupBy, memoize } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { withSourceLineEnds } from '../base/line-ends.ts';
import { extensionOf } from '../base/paths.ts';
import { deriveLazily } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { unreadableOutline } from '../syntax/content.ts';
import type { FileCode, Outline, TreeReader } from '../syntax/outline.ts';
import { resolver } from '../syntax/scopes.ts';
import type { Parser, Unparsed } from '../syntax/tree.ts';
import type { Language } from './language.ts';
import { isOutlined, LANGUAGES, testLanguageOf } from './languages.ts';
import { mayHoldTests, testCodeMatcher } from './test-files.ts';

const MAX_BYTES = 2e6;
const EMPTY_ROOT = { type: '', field: '', value: '', start: 0, end: 0, children: [] };

function parserFor(parse: Parser, { respell }: TreeReader): Parser {
  return (text, extension) => {
    const first = parse(text, extension);
    const tree = 'problem' in first && respell ? parse(respell(text), extension) : first;
    return 'problem' in tree ? first : { ...tree, text };
  };
}

/** Loads a language's parser, and gives the function that parses a file of it. A document has an empty tree. */
export async function treeReader(project: Pick<Project, 'parser'>, reader: TreeReader): Promise<Parser> {
  return reader.outlineText ? (text) => ({ text, root: EMPTY_ROOT, comments: [] }) : wholeTreeReader(project, reader);
}

/** The same, also for a language whose outline needs no parser. */
export async function wholeTreeReader(project: Pick<Project, 'parser'>, reader: TreeReader): Promise<Parser> {
  const parse = parserFor(await project.parser(reader.grammar), reader);
  return reader.isOfDocuments ? (text, extension) => ({ ...parse('', extension), text }) : parse;
}

/** The same, where the function goes on to make the tree canonical and resolve its names. */
export async function codeReader(
  project: Pick<Project, 'parser'>,
  reader: TreeReader,
): Promise<(text: string, extension: string) => FileCode | Unparsed> {
  const parseFile = await treeReader(project, reader);
  const parseCode = parserFor(await project.parser(reader.grammar), reader);
  function codeOf(tree: ReturnType<Parser>, extension: string): FileCode | Unparsed {
    if ('problem' in tree) return tree;
    const root = reader.canonical(tree);
    const read = (text: string): FileCode | Unparsed => codeOf(parseCode(text, extension), extension);
    return { ...tree, root, parsed: tree.root, resolve: resolver(reader.bindings(root)), read };
  }
  return (text, extension) => codeOf(parseFile(text, extension), extension);
}

/** A file that was just outlined is often compared next, so the last few trees are kept. */
const recent = new Map<string, FileCode | Unparsed>();
const KEPT_TREES = 12;

async function textReader(project: Pick<Project, 'parser'>, { tests }: Language) {
  const reader = (await tests?.reader()) as TreeReader;
  const parse = await codeReader(project, reader);
  const clean = (raw: string): string => withSourceLineEnds(raw, tests?.keepsBareReturns);
  const read = (raw: string, extension: string): FileCode | Unparsed => {
    const key = `${extension} ${digest(raw)}`;
    const code = recent.get(key) ?? parse(clean(raw), extension);
    if (recent.set(key, code).size > KEPT_TREES) recent.delete(recent.keys().next().value as string);
    return code;
  };
  return { reader, read, clean };
}

export async function outliner(
  project: Pick<Project, 'parser'>,
  language: Language,
  { isTestOnly = false, naming = '' } = {},
): Promise<(text: string, extension: string) => Outline> {
  const { outlineText } = (await language.tests?.reader()) ?? {};
  if (outlineText)
    return (text) => ({
      ...outlineText(withSourceLineEnds(text, language.tests?.keepsBareReturns), isTestOnly),
      language: language.name,
    });
  const { reader, read, clean } = await textReader(project, language);
  return (text, extension) => {
    const code = read(text, extension);
    if ('problem' in code) return unreadableOutline(clean(text), code.problem);
    return { ...reader.outline(code, naming), language: language.name };
  };
}

/** Loads the parsers of some outlined files, and gives the function that reads the tree of one. */
export async function codeFinder(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<(file: string) => FileCode | undefined> {
  const readers = new Map<Language | undefined, Awaited<ReturnType<typeof textReader>>>();
  for (const language of new Set(files.flatMap((file) => testLanguageOf(file) ?? [])))
    readers.set(language, await textReader(project, language));
  return memoize((file: string) => {
    const code = readers.get(testLanguageOf(file))?.read(readText(snapshot, file) ?? '', extensionOf(file));
    return code && 'root' in code ? code : undefined;
  });
}

/**
 * The outlines of those of the files that exist, are at most 2 MB, and are in a language that can be outlined or are
 * documents with tests in them. A parser is loaded only if one of them is not in the cache.
 */
export async function readOutlines(
  project: Project,
  snapshot: Snapshot,
  paths: Iterable<string>,
): Promise<Map<string, Outline>> {
  const outlines = new Map<string, Outline>();
  const all = [...new Set(paths)];
  const documents = all.filter((path) => !isOutlined(path));
  const readable = [...all.filter(isOutlined), ...mayHoldTests(project, snapshot, documents)];
  for (const [language, files] of groupBy(readable, testLanguageOf)) {
    if (!language) continue;
    const large = { maxBytes: MAX_BYTES, value: null };
    const isSupport = language.tests?.linker ? await testCodeMatcher(project, [snapshot]) : (_: string) => false;
    const namingOf = (await language.tests?.namingOf?.(project, snapshot, files)) ?? (() => '');
    for (const some of groupBy(files, (file) => `${isSupport(file)} ${namingOf(file)}`).values()) {
      const [isTestOnly, naming] = [isSupport(some[0] as string), namingOf(some[0] as string)];
      const load = () => outliner(project, language, { isTestOnly, naming });
      const shelf = `outline-${language.name}${isTestOnly ? '-whole' : ''}${naming && `-${digest(naming)}`}`;
      const found = await deriveLazily<Outline | null>(project.cache, snapshot, shelf, some, load, large);
      for (const [path, each] of found) if (each) outlines.set(path, each);
    }
  }
  return outlines;
}

export async function readOutline(project: Project, snapshot: Snapshot, file: string): Promise<Outline | undefined> {
  return (await readOutlines(project, snapshot, [file])).get(file);
}

/** A digest of a script that has no extension, which is the same however its code is laid out. */
export async function scriptDigest(project: Project, text: string): Promise<string | undefined> {
  const [first = ''] = /^#!.*/.exec(text) ?? [];
  const language = LANGUAGES.find(({ scripts }) => scripts?.program.test(first));
  const outline = language?.scripts && (await outliner(project, language))(text, language.scripts.extension);
  return outline?.digest && digest(first + outline.digest);
}
