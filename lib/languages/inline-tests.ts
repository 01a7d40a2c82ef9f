import { digest } from '../base/digest.ts';
import type { Divider, Halves } from '../base/halves.ts';
import { withSourceLineEnds } from '../base/line-ends.ts';
import { extensionOf } from '../base/paths.ts';
import { deriveLazily } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { testsOf } from './languages.ts';
import { treeReader } from './outlines.ts';
import type { Tests } from './tests.ts';

// Files that hold both product code and its tests.

/** A text that does not parse is wholly in both halves, and stands as it is in a join. */
export async function dividerFor(project: Project, path: string): Promise<Divider> {
  const { reader, inline, keepsBareReturns } = testsOf(path) as Required<Tests>;
  const [parse, { spansOf, join }] = [await treeReader(project, await reader()), await inline.load()];
  const treeOf = (text: string) => parse(withSourceLineEnds(text, keepsBareReturns), extensionOf(path));
  return {
    halvesOf(text) {
      const tree = treeOf(text);
      if ('problem' in tree) return { product: text, tests: text };
      const spans = spansOf(tree);
      const between = [{ end: 0 }, ...spans].map(({ end }, index) => tree.text.slice(end, spans[index]?.start));
      return {
        product: between.flatMap((each) => each.trim() || []).join('\n'),
        tests: spans.map(({ start, end }) => tree.text.slice(start, end)).join('\n'),
      };
    },
    join(productText, testText) {
      const [product, tests] = [treeOf(productText), treeOf(testText)];
      return 'problem' in product || 'problem' in tests ? productText : join(product, tests);
    },
  };
}

/** A digest of each half of a file. One that is absent has empty halves. */
export async function halfDigests(project: Project, snapshot: Snapshot, path: string): Promise<Halves> {
  const digests = ({ product, tests }: Halves): Halves => ({ product: digest(product), tests: digest(tests) });
  const load = async () => {
    const { halvesOf } = await dividerFor(project, path);
    return (text: string) => digests(halvesOf(text));
  };
  const found = await deriveLazily(project.cache, snapshot, 'inline-halves', [path], load);
  return found.get(path) ?? digests({ product: '', tests: '' });
}
