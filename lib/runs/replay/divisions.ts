import type { Divider, Halves } from '../../base/halves.ts';
import { isMarkdown } from '../../base/paths.ts';
import { isOutlined } from '../../languages/languages.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Ruling } from '../../runners/launchers.ts';
import { manifestKindOf } from '../../runners/shared/harness/manifests.ts';
import { takenFrom } from '../copy/overlay.ts';

export type Side = 'base' | 'head';

/** A changed file that belongs to the product, and also to the tests or their harness. */
export interface Division {
  readonly sharedWith: 'tests' | 'harness';
  readonly changed: Readonly<Record<keyof Halves, boolean>>;
  /** The file with its product half as one side has it, and the other half from the other side. */
  crossed(productOf: Side): Promise<string | Buffer | undefined>;
  /** The half of a text that is not the product's. */
  testsIn(text: string): Promise<string>;
}

const inlineTests = () => import('../../languages/inline-tests.ts');
const inlineDivider = async (project: Project, path: string): Promise<Divider> =>
  (await inlineTests()).dividerFor(project, path);

const otherThan = (side: Side): Side => (side === 'head' ? 'base' : 'head');

/** The test code in a text of a file with inline tests. */
export const testsIn = async (project: Project, path: string, text: string): Promise<string> =>
  (await inlineDivider(project, path)).halvesOf(text).tests;

/** The product code of such a file as a snapshot has it, with the tests of some other text. They go with their file. */
export async function withTests(
  project: Project,
  code: Snapshot,
  path: string,
  tests: string | undefined,
): Promise<string | undefined> {
  if (!isOutlined(path)) return tests;
  const { join } = await inlineDivider(project, path);
  return code.files.has(path) ? join(readText(code, path) ?? '', tests ?? '') : undefined;
}

export async function ofInlineTests(project: Project, change: Change, path: string): Promise<Division> {
  const { halfDigests } = await inlineTests();
  const [old, now] = [await halfDigests(project, change.base, path), await halfDigests(project, change.head, path)];
  return {
    sharedWith: 'tests',
    changed: { product: old.product !== now.product && !isMarkdown(path), tests: old.tests !== now.tests },
    crossed: async (side) =>
      old.tests === now.tests
        ? takenFrom(change[side], [path]).get(path)
        : withTests(project, change[side], path, readText(change[otherThan(side)], path)),
    testsIn: (text) => testsIn(project, path, text),
  };
}

export async function ofManifest(project: Project, change: Change, path: string): Promise<Division> {
  const { halvesOf, join } = await manifestKindOf(path).load(project);
  const textOf = (side: Side): string => readText(change[side], path) ?? '';
  const [old, now] = [halvesOf(textOf('base')), halvesOf(textOf('head'))];
  const changed = { product: old.product !== now.product && path !== SETTINGS_FILE, tests: old.tests !== now.tests };
  return {
    sharedWith: 'harness',
    changed,
    crossed: async (side) =>
      changed.tests
        ? join(textOf(side), textOf(otherThan(side)))
        : takenFrom(change[changed.product ? side : 'head'], [path]).get(path),
    testsIn: async (text) => halvesOf(text).tests,
  };
}

/** For a file that a runner has itself told apart, or has claimed whole. */
export function ofRuling({ base, head }: Change, path: string, ruling: Exclude<Ruling, 'product' | 'tests'>): Division {
  const [old, now] = [readText(base, path), readText(head, path)];
  const texts = ruling === 'harness' ? { base: now, head: old } : ruling;
  return {
    sharedWith: 'harness',
    changed: { product: texts.head !== old, tests: true },
    crossed: async (side) => texts[side],
    testsIn: async (text) => text,
  };
}
