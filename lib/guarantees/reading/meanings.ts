import { memoize } from '../../base/collections.ts';
import { testsOf } from '../../languages/languages.ts';
import { codeFinder } from '../../languages/outlines.ts';
import { decode, perSnapshot, readEach } from '../../repo/snapshot.ts';
import type { Meaning } from '../../syntax/meaning.ts';
import type { FileCode, Unit } from '../../syntax/outline.ts';
import { MAX_TEXT_BYTES, type Node } from '../part.ts';
import type { TestCode } from '../test-code.ts';

/** Gives what a unit does, or nothing where its language cannot say. */
export type MeaningOf = (node: Node | undefined) => Meaning | undefined;

const parsedIn = perSnapshot(() => new Map<string, FileCode | undefined>());
const knownIn = perSnapshot(() => memoize((_file: string) => new Map<Unit, Meaning | undefined>()));

/** A file is parsed, and a unit read, when it is first asked about, and once for all the finders of a snapshot. */
export async function meaningFinder({ project, snapshot }: TestCode, files: readonly string[]): Promise<MeaningOf> {
  const [parse, parsed] = [await codeFinder(project, snapshot, files), parsedIn(undefined, snapshot)];
  const codeOf = (file: string): FileCode | undefined => parsed.get(file) ?? parsed.set(file, parse(file)).get(file);
  const readers = new Map(
    await Promise.all(files.map(async (file) => [file, await testsOf(file).meanings?.()] as const)),
  );
  const paths = () => snapshot.files.keys();
  const read = memoize((path: string) => {
    const [[, bytes] = []] = snapshot.files.has(path) ? readEach(snapshot, [path], MAX_TEXT_BYTES) : [];
    return bytes && decode(bytes);
  });
  return (node) => {
    const reader = node && readers.get(node.file);
    if (!reader || !node.unit) return undefined;
    const { file, unit } = node;
    const [code, known] = [codeOf(file), knownIn(undefined, snapshot)(file)];
    if (!known.has(unit)) known.set(unit, code && reader.of(code, unit, { file, paths, read }));
    return known.get(unit);
  };
}
