import type { BehaviorRecord, SpecRecord } from '../../schemas/spec.ts';
import { TrothError } from '../base/errors.ts';
import type { FileProblem } from '../base/finding.ts';
import { didYouMean } from '../base/output/closest.ts';
import { bareNameOf, isMarkdown, KNOWLEDGE_BASE, nameOf } from '../base/paths.ts';
import { type Locator, parseLocator } from '../languages/locator.ts';
import { collectRecords, describeProblems } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { filesUnder, perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { compareIds } from './ids.ts';

export type Spec = SpecRecord & { readonly file: string };

export interface Behavior extends BehaviorRecord {
  readonly id: string;
  readonly spec: Spec;
  readonly test: Locator | undefined;
}

export const blankSpec = (): Spec => ({
  id: '',
  file: '',
  title: '',
  tags: [],
  related_code: [],
  intentional_decisions: [],
  rules: [],
  behaviors: [],
});

const NO_SPEC = blankSpec();

/** A test that is guarded though no spec names it, or a whole file of such tests. Its locator is its id. */
export function unspecified(adapter: string, locator: string, title = locator): Behavior {
  const record = { behavior_id: locator, title, state: 'accepted', adapter, locator, guards: [], line: 0 } as const;
  return { ...record, guards: [], id: locator, spec: NO_SPEC, test: parseLocator(locator) };
}

/** A behavior's id with its locator, since after a merge two behaviors may share an id. */
export const linkOf = ({ id, locator }: Behavior): string => `${id} ${locator}`;

export const isUnspecified = ({ spec }: Behavior): boolean => spec === NO_SPEC;

/**
 * Tells the behaviors that a change proposes, as `spec adopt` and `spec scan` do. That needs no record, and so frees
 * a guarded test only from the next change on.
 */
export function proposalTest(before: readonly Behavior[]): (behavior: Behavior) => boolean {
  const known = new Set(before.map(({ id }) => id));
  return ({ id, state }) => (state === 'proposed' || state === 'confirmed') && !known.has(id);
}

export interface Specs {
  /** Where new specs go. */
  readonly folder: string;
  readonly specs: readonly Spec[];
  /** In order of id. An id that is wrongly used twice is here twice. */
  readonly behaviors: readonly Behavior[];
  readonly problems: readonly FileProblem[];
}

const SPECS_FOLDER = `${KNOWLEDGE_BASE}/specs`;
const FALLBACK_FOLDERS = ['specs', 'docs/specs'];

const isNamedAsSpec = (path: string): boolean => isMarkdown(path) && /^SPEC-\d/i.test(nameOf(path));

function specFiles(snapshot: Snapshot): { folder: string; files: string[] } {
  const own = filesUnder(snapshot, SPECS_FOLDER).filter(
    (path) => isMarkdown(path) && !/^readme$/i.test(bareNameOf(path)),
  );
  for (const folder of own.length > 0 ? [] : FALLBACK_FOLDERS) {
    const files = filesUnder(snapshot, folder).filter(isNamedAsSpec);
    if (files.length > 0) return { folder, files };
  }
  return { folder: SPECS_FOLDER, files: own };
}

/** The snapshots of a change mostly have the very same records, from the cache. */
const locators = new WeakMap<BehaviorRecord, Locator>();

function locatorOf(record: BehaviorRecord): Locator | undefined {
  if (record.locator && !locators.has(record)) locators.set(record, parseLocator(record.locator, record.behavior_id));
  return locators.get(record);
}

export const loadSpecs = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Specs> => {
  const { folder, files } = specFiles(snapshot);
  const { records: specs, problems } = await collectRecords(project, snapshot, 'spec', files);
  const explained = new Set([...specs, ...problems].map((item) => item.file));
  const bare = files
    .filter((file) => isNamedAsSpec(file) && !explained.has(file))
    .map((file) => ({ file, line: 1, message: 'a spec must start with "---"' }));
  const misnamed = filesUnder(snapshot, folder)
    .filter((file) => /^SPEC-\d.*\.md\.txt$/i.test(nameOf(file)))
    .map((file) => ({ file, line: 1, message: 'the name of a spec must end in ".md"; take off the ".txt"' }));
  const behaviors = specs.flatMap((spec) =>
    spec.behaviors.map((record) => ({
      id: record.behavior_id,
      spec,
      test: locatorOf(record),
      // Last, since V8 is several times slower at adding keys to a spread.
      ...record,
    })),
  );
  return {
    folder,
    specs,
    behaviors: behaviors.sort((a, b) => compareIds(a.id, b.id)),
    problems: [...problems, ...bare, ...misnamed],
  };
});

/** For a command that writes: with a spec unread, it could reuse an id or miss a behavior. */
export async function loadAllSpecs(project: Project, snapshot: Snapshot): Promise<Specs> {
  const specs = await loadSpecs(project, snapshot);
  if (specs.problems.length > 0)
    throw new TrothError(describeProblems(specs.problems).join('\n'), 'Correct that, then run this command again.');
  return specs;
}

/** Ids as people type them: in any case, and perhaps joined by commas. */
export function cleanIds(typed: readonly string[]): string[] {
  return [...new Set(typed.flatMap((word) => word.toUpperCase().split(/[\s,]+/)).filter(Boolean))];
}

export function requireBehavior(behaviors: readonly Behavior[], id: string): Behavior {
  const behavior = behaviors.find((candidate) => candidate.id === id.toUpperCase());
  if (behavior) return behavior;
  throw new TrothError(
    `no spec has a behavior ${id}${didYouMean(
      id,
      behaviors.map((known) => known.id),
    )}`,
    'troth spec list',
  );
}
