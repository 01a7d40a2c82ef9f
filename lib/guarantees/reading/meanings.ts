import { memoize } from '../../base/collections.ts';
import { testsOf } from '../../languages/languages.ts';
import { codeFinder } from '../../languages/outlines.ts';
import { decode, readEach } from '../../repo/snapshot.ts';
import type { Meaning } from '../../syntax/meaning.ts';
import { MAX_TEXT_BYTES, type Node } from '../part.ts';
import type { TestCode } from '../test-code.ts';

/** Gives what a unit does, or nothing where its language cannot say. A file is parsed when it is first asked about. */
export async function meaningFinder(
  { project, snapshot }: TestCode,
  files: readonly string[],
): Promise<(node: Node | undefined) => Meaning | undefined> {
  const codeOf = await codeFinder(project, snapshot, files);
  const readers = new Map(
    await Promise.all(files.map(async (file) => [file, await testsOf(file).meanings?.()] as const)),
  );
  const paths = () => snapshot.files.keys();
  const read = memoize((path: string) => {
    const [[, bytes] = []] = snapshot.files.has(path) ? readEach(snapshot, [path], MAX_TEXT_BYTES) : [];
    return bytes && decode(bytes);
  });
  return memoize((node: Node | undefined) => {
    const code = node?.unit && codeOf(node.file);
    return code && node.unit && readers.get(node.file)?.of(code, node.unit, { file: node.file, paths, read });
  });
}
