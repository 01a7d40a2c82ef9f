import { memoize } from '../../base/collections.ts';
import { testsOf } from '../../languages/languages.ts';
import { codeFinder } from '../../languages/outlines.ts';
import { decode, perSnapshot, readEach, type Snapshot } from '../../repo/snapshot.ts';
import type { Meaning, MeaningReader } from '../../syntax/meaning.ts';
import type { FileCode, Unit } from '../../syntax/outline.ts';
import { MAX_TEXT_BYTES, type Node } from '../part.ts';
import type { TestCode } from '../test-code.ts';

/** Gives what a unit does, or nothing where its language cannot say. */
export type MeaningOf = (node: Node | undefined) => Meaning | undefined;

const parsedIn = perSnapshot(() => new Map<string, FileCode | undefined>());
const knownIn = perSnapshot(() => memoize((_file: string) => new Map<Unit, Meaning | undefined>()));

const filesIn = perSnapshot((_: undefined, snapshot: Snapshot) => ({
  paths: () => snapshot.files.keys(),
  read: memoize((path: string) => {
    const [[, bytes] = []] = snapshot.files.has(path) ? readEach(snapshot, [path], MAX_TEXT_BYTES) : [];
    return bytes && decode(bytes);
  }),
}));

/** Many tests share a part, and a comparison is remembered for one and the same meaning. */
const livingIn = perSnapshot(() => new Map<Meaning, Meaning>());

/** The same meanings, of either side, without what the head's versions of their language never run. */
export function asRunAt(head: Snapshot, reader: MeaningReader | undefined, meaningOf: MeaningOf): MeaningOf {
  const { withoutDeadArms } = reader ?? {};
  const known = livingIn(undefined, head);
  return (node) => {
    const whole = meaningOf(node);
    if (!node || !whole || !withoutDeadArms) return whole;
    if (!known.has(whole)) known.set(whole, withoutDeadArms(whole, { file: node.file, ...filesIn(undefined, head) }));
    return known.get(whole);
  };
}

/** A file is parsed, and a unit read, when it is first asked about, and once for all the finders of a snapshot. */
export async function meaningFinder({ project, snapshot }: TestCode, files: readonly string[]): Promise<MeaningOf> {
  const [parse, parsed] = [await codeFinder(project, snapshot, files), parsedIn(undefined, snapshot)];
  const codeOf = (file: string): FileCode | undefined => parsed.get(file) ?? parsed.set(file, parse(file)).get(file);
  const readers = new Map(
    await Promise.all(files.map(async (file) => [file, await testsOf(file).meanings?.()] as const)),
  );
  return (node) => {
    const reader = node && readers.get(node.file);
    if (!reader || !node.unit) return undefined;
    const { file, unit } = node;
    const [code, known] = [codeOf(file), knownIn(undefined, snapshot)(file)];
    if (!known.has(unit)) known.set(unit, code && reader.of(code, unit, { file, ...filesIn(undefined, snapshot) }));
    return known.get(unit);
  };
}
