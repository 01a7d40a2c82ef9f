import { groupBy } from '../base/collections.ts';
import { withLineFeeds } from '../base/line-ends.ts';
import { deriveLazily } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { unreadableOutline } from '../syntax/content.ts';
import type { Code, Outline, TreeReader } from '../syntax/outline.ts';
import { resolver } from '../syntax/scopes.ts';
import type { Unparsed } from '../syntax/tree.ts';
import type { Language } from './language.ts';
import { isOutlined, languageOf } from './languages.ts';

const MAX_BYTES = 2e6;

/** Loads a language's parser, and gives the function that reads a text with it. */
export async function codeReader(
  project: Pick<Project, 'parser'>,
  reader: TreeReader,
): Promise<(text: string, extension: string) => Code | Unparsed> {
  const parse = await project.parser(reader.grammar);
  return (text, extension) => {
    const first = parse(text, extension);
    const tree = 'problem' in first && reader.respell ? parse(reader.respell(text), extension) : first;
    if ('problem' in tree) return first as Unparsed;
    const root = reader.canonical(tree);
    return { ...tree, text, root, resolve: resolver(reader.bindings(root)) };
  };
}

export async function outliner(
  project: Pick<Project, 'parser'>,
  { name, tests }: Language,
): Promise<(text: string, extension: string) => Outline> {
  const reader = (await tests?.reader()) as TreeReader;
  const read = await codeReader(project, reader);
  return (raw, extension) => {
    const text = tests?.keepsBareReturns ? raw.replaceAll('\r\n', '\n') : withLineFeeds(raw);
    const code = read(text, extension);
    return 'problem' in code ? unreadableOutline(text, code.problem) : { ...reader.outline(code), language: name };
  };
}

/**
 * The outlines of those of the files that exist, are in a language that can be outlined, and are at most 2 MB. A parser
 * is loaded only if one of them is not in the cache.
 */
export async function readOutlines(
  project: Project,
  snapshot: Snapshot,
  paths: Iterable<string>,
): Promise<Map<string, Outline>> {
  const outlines = new Map<string, Outline>();
  for (const [language, files] of groupBy([...new Set(paths)].filter(isOutlined), languageOf)) {
    if (!language) continue;
    const large = { maxBytes: MAX_BYTES, value: null };
    const load = () => outliner(project, language);
    const found = await deriveLazily<Outline | null>(
      project.cache,
      snapshot,
      `outline-${language.name}`,
      files,
      load,
      large,
    );
    for (const [path, each] of found) if (each) outlines.set(path, each);
  }
  return outlines;
}

export async function readOutline(project: Project, snapshot: Snapshot, file: string): Promise<Outline | undefined> {
  return (await readOutlines(project, snapshot, [file])).get(file);
}
