import type { Block } from '../../../schemas/foreign/openspec.ts';
import type { Criterion } from '../../../schemas/foreign/reading.ts';
import { digest } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import type { FileProblem } from '../../base/finding.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { clipped, sample } from '../../base/output/words.ts';
import { cleanPath, folderOf, nameOf } from '../../base/paths.ts';
import { wordsIn } from '../../base/text.ts';
import { collectRecords } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { perSnapshot, readText, type Snapshot } from '../../repo/snapshot.ts';
import { CONSTITUTION, KIRO_SPEC, mayBeForeignSpec, OPENSPEC_DELTA, OPENSPEC_SPEC } from './files.ts';

/** A scenario or a criterion of OpenSpec, Spec Kit or Kiro. */
export interface Requirement extends Criterion {
  readonly format: 'OpenSpec' | 'Spec Kit' | 'Kiro';
  /** `auth/session-expiry/idle-timeout`, `003-login/FR-001`, `003-login/US1/AC2` or `login/1.2`. */
  readonly key: string;
  /** Its capability, or the folder of its feature. */
  readonly feature: string;
  readonly file: string;
  /** The name and the statement of the OpenSpec requirement that it is a scenario of. */
  readonly parent?: { readonly name: string; readonly statement: string } | undefined;
  /** It is `proposed` while only an open OpenSpec change has it. */
  readonly standing: 'current' | 'proposed' | 'archived';
}

export interface Requirements {
  readonly requirements: readonly Requirement[];
  readonly problems: readonly FileProblem[];
}

const MAX_TITLE_LENGTH = 140;
const ACTIVE_FEATURE = '.specify/feature.json';

export const slugOf = (name: string): string => wordsIn(name.toLowerCase()).join('-');

export const isNumbered = ({ name }: Criterion): boolean => /^(\d+\.\d+|US\d+\/AC\d+|[A-Z]+-?\d+[a-z]?)$/.test(name);

/** The same however its text is wrapped, and wherever it stands. */
export const wordingOf = ({ text }: Criterion): string => digest(text).slice(0, 12);

/** Spec Kit's features lie in `specs`, or beside the one that it has marked as active. */
function featureFolders(snapshot: Snapshot): string[] {
  const [, active] = /"feature_directory"\s*:\s*"([^"]+)"/.exec(readText(snapshot, ACTIVE_FEATURE) ?? '') ?? [];
  return ['specs', ...(active ? [folderOf(cleanPath(active))] : [])];
}

function scenariosOf(file: string, feature: string, block: Block): Requirement[] {
  const parent = { name: block.name, statement: block.statement };
  return block.scenarios.map((scenario) => ({
    ...scenario,
    format: 'OpenSpec',
    key: `${feature}/${slugOf(block.name)}/${slugOf(scenario.name)}`,
    feature,
    file,
    parent,
    standing: block.kind === 'current' ? 'current' : 'proposed',
  }));
}

const nothingIn = (file: string): FileProblem => ({ file, line: 1, message: 'no requirement was found in this file' });

async function readOpenSpec(project: Project, snapshot: Snapshot, paths: readonly string[]): Promise<Requirements> {
  const specs = paths.filter((path) => OPENSPEC_SPEC.test(path));
  const deltas = paths.filter((path) => OPENSPEC_DELTA.test(path) && !path.startsWith('openspec/changes/archive/'));
  const read = await collectRecords(project, snapshot, 'openspec', [...specs, ...deltas]);
  const [requirements, problems, known] = [[] as Requirement[], [...read.problems], new Set<string>()];
  for (const { file, blocks, problems: own } of read.records) {
    const capability = OPENSPEC_SPEC.exec(file)?.[1];
    const found = blocks
      .filter(({ kind }) => (capability ? kind === 'current' : kind === 'added' || kind === 'modified'))
      .flatMap((block) => scenariosOf(file, capability ?? (OPENSPEC_DELTA.exec(file)?.[2] as string), block))
      .filter(({ key }) => !known.has(key));
    for (const { key } of found) known.add(key);
    requirements.push(...found);
    problems.push(...own.map((problem) => ({ file, ...problem })));
    if (capability && found.length + own.length === 0) problems.push(nothingIn(file));
  }
  return { requirements, problems };
}

async function readFeatures(
  project: Project,
  snapshot: Snapshot,
  format: 'Spec Kit' | 'Kiro',
  paths: readonly string[],
): Promise<Requirements> {
  const read = await collectRecords(project, snapshot, format === 'Kiro' ? 'kiro' : 'spec-kit', paths);
  // Any project may have a file specs/x/spec.md of its own.
  const isSure = format === 'Kiro' || [...snapshot.files.keys()].some((path) => path.startsWith('.specify/'));
  const requirements = read.records.flatMap(({ file, criteria }) => {
    const feature = KIRO_SPEC.exec(file)?.[1] ?? nameOf(folderOf(file));
    return criteria.map(
      (criterion): Requirement => ({
        ...criterion,
        title: clipped(criterion.title, MAX_TITLE_LENGTH),
        format,
        key: `${feature}/${isNumbered(criterion) ? criterion.name : slugOf(criterion.name)}`,
        feature,
        file,
        standing: /^[_.]?archived?\//i.test(feature) ? 'archived' : 'current',
      }),
    );
  });
  const problems = read.records.flatMap(({ file, criteria, problems: own }) =>
    isSure && criteria.length + own.length === 0 ? nothingIn(file) : own.map((problem) => ({ file, ...problem })),
  );
  return { requirements, problems: [...read.problems, ...problems] };
}

/** Nothing here is ever a reason to block: the files belong to another tool. */
export const loadRequirements = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Requirements> => {
  const paths = [...snapshot.files.keys()].filter(mayBeForeignSpec).sort();
  const folders = paths.length > 0 ? featureFolders(snapshot) : [];
  const features = paths.filter((path) => folders.includes(folderOf(folderOf(path))));
  const kiro = paths.filter((path) => KIRO_SPEC.test(path));
  const parts = [
    await readOpenSpec(project, snapshot, paths),
    await readFeatures(project, snapshot, 'Spec Kit', features),
    await readFeatures(project, snapshot, 'Kiro', kiro),
  ];
  const constitution = await collectRecords(project, snapshot, 'constitution', [CONSTITUTION]);
  const problems = [...parts.flatMap((part) => part.problems), ...constitution.problems];
  const uses = new Map<string, number>();
  const requirements = parts
    .flatMap((part) => part.requirements)
    .map((requirement) => {
      const { key, file, line, name } = requirement;
      const use = (uses.get(key) ?? 0) + 1;
      uses.set(key, use);
      if (use === 1) return requirement;
      problems.push({ file, line, message: `"${name}" is used twice, so this one has the key ${key}-${use}` });
      return { ...requirement, key: `${key}-${use}` };
    });
  return { requirements, problems };
});

/** By its key in any case, or by an end of its key or a title that only one has. */
export function findRequirements<T extends Requirement>(requirements: readonly T[], typed: string): T[] {
  const wanted = typed.trim().toLowerCase();
  const whole = requirements.filter(({ key }) => key.toLowerCase() === wanted);
  if (whole.length > 0) return whole;
  return requirements.filter(
    ({ key, title }) => key.toLowerCase().endsWith(`/${wanted}`) || title.toLowerCase() === wanted,
  );
}

export function requireRequirement<T extends Requirement>(requirements: readonly T[], typed: string): T {
  const found = findRequirements(requirements, typed);
  if (found.length === 1) return found[0] as T;
  const keysOf = (some: readonly Requirement[]): string[] => some.map(({ key }) => key);
  if (found.length > 1) throw new TrothError(`${typed} could mean ${sample(keysOf(found))}`, 'Give the whole key.');
  throw new TrothError(`there is no requirement ${typed}${didYouMean(typed, keysOf(requirements))}`, 'troth spec list');
}
