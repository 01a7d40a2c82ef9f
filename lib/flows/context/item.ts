import { sample } from '../../base/output/words.ts';
import type { Impact } from '../../graph/impact.ts';
import { relatedFiles } from '../../records/related-code.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Focus } from './focus.ts';

/** In order of authority. */
export const SECTIONS = [
  'principles',
  'decisions',
  'specs',
  'findings',
  'doctrine',
  'knowledge',
  'docs',
  'tests',
] as const;
export type Section = (typeof SECTIONS)[number];

/** A `required` item is never cut or folded. The budget goes to the `near` ones, and then to the `far`. */
export const NEEDS = ['required', 'near', 'far'] as const;
export type Need = (typeof NEEDS)[number];

export interface Item {
  readonly id: string;
  readonly title: string;
  readonly why: string;
  readonly need: Need;
  /** Where to read more. */
  readonly file?: string | undefined;
  /** The most telling first, since a budget may leave only some. */
  readonly details: readonly string[];
  /** For a spec: the accepted behaviors that the change reaches. */
  readonly behaviors?: readonly string[];
}

/** What one section has to say about a change. */
export interface Gathered {
  readonly items: readonly Item[];
  /** What it could not read, or had to assume. */
  readonly notes: readonly string[];
  /** True when the project has none of this kind at all. */
  readonly isAbsent: boolean;
}

/** A change, as each section sees it. */
export interface Subject {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly impact: Impact;
  readonly changed: ReadonlySet<string>;
  /** The changed files and all that depend on them. */
  readonly radius: ReadonlySet<string>;
  readonly focus: Focus;
}

/** How a record's `related_code` meets the change, if it does. */
export function governs(
  { snapshot, changed, radius }: Subject,
  related: readonly string[],
): { why: string; isDirect: boolean } | undefined {
  // Most records list plain files, which need no pass over the whole blast radius.
  const isPlain = related.every((entry) => snapshot.files.has(entry));
  const reached = isPlain ? related.filter((entry) => radius.has(entry)) : relatedFiles(related, radius);
  const direct = reached.filter((path) => changed.has(path));
  if (direct.length > 0) return { why: `governs ${sample(direct, 1)}`, isDirect: true };
  return reached.length > 0 ? { why: `governs ${sample(reached, 1)}, downstream`, isDirect: false } : undefined;
}
