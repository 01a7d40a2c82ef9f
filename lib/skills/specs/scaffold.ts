import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { lineEndOf, oneLine } from '../../base/output/words.ts';
import { extensionOf } from '../../base/paths.ts';
import { FEATURE, isFeature, SCAFFOLD_MARK } from '../../languages/gherkin/features.ts';
import { testsNamed } from '../../languages/languages.ts';
import { spellLocator } from '../../languages/locator.ts';
import { readOutline } from '../../languages/outlines.ts';
import { slugify } from '../../records/ids.ts';
import { planEdits } from '../../records/spec-files.ts';
import { type Behavior, loadAllSpecs, requireBehavior, type Spec, type Specs } from '../../records/specs.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import type { Project } from '../../repo/project.ts';
import { readForEdit, type Snapshot } from '../../repo/snapshot.ts';
import type { Runner } from '../../runners/runner.ts';
import { RUNNERS } from '../../runners/runners.ts';
import { hasTag } from '../../syntax/outline.ts';

const GHERKIN_RUNNERS = RUNNERS.filter(({ steps }) => steps);
export const GHERKIN_ADAPTERS = GHERKIN_RUNNERS.map(({ name }) => name);

export interface ScaffoldRequest {
  readonly spec: string;
  /** Without any, each behavior of the spec that is still owed a test. */
  readonly behaviors: readonly string[];
  readonly file: string | undefined;
  readonly adapter: string | undefined;
}

export interface Scaffold {
  readonly file: string;
  readonly scenarios: readonly {
    readonly id: string;
    readonly title: string;
    readonly adapter: string;
    readonly locator: string;
  }[];
}

const isGherkin = (adapter: string | undefined): boolean => GHERKIN_ADAPTERS.some((name) => name === adapter);

/** The Gherkin runner that the project already uses, or the usual one for its language. */
function usualAdapter(snapshot: Snapshot, { behaviors }: Specs): string {
  const isSpoken = ({ steps }: Runner): boolean => {
    const { packageFile, extensions } = testsNamed(steps?.language);
    const isOwn = (path: string): boolean => !!extensions?.includes(extensionOf(path));
    return packageFile ? snapshot.files.has(packageFile) : [...snapshot.files.keys()].some(isOwn);
  };
  const usual = GHERKIN_RUNNERS.find(isSpoken) ?? (GHERKIN_RUNNERS[0] as Runner);
  return behaviors.map(({ adapter }) => adapter).find(isGherkin) ?? usual.name;
}

function chooseBehaviors(snapshot: Snapshot, own: readonly Behavior[], ids: readonly string[]): Behavior[] {
  const isOwed = ({ test, adapter, state }: Behavior): boolean =>
    state !== 'deprecated' &&
    (test ? isFeature(test.file) && !snapshot.files.has(test.file) : adapter === undefined || isGherkin(adapter));
  if (ids.length === 0) return own.filter(isOwed);
  const chosen = ids.map((id) => requireBehavior(own, id));
  const linked = chosen.find((behavior) => behavior.test && !isOwed(behavior));
  if (linked) throw new TrothError(`${linked.id} already has a test: ${linked.locator}`);
  return chosen;
}

/** What the file holds already, or the head of a new one. */
async function openingOf(project: Project, snapshot: Snapshot, spec: Spec, file: string): Promise<string> {
  if (!existsSync(join(project.root, file)))
    return `@${spec.id}\nFeature: ${oneLine(spec.title)}\n  # What this is for, and why: ${oneLine(spec.file)}\n`;
  const feature = (await readOutline(project, snapshot, file))?.units[0];
  if (!feature || !hasTag(feature, spec.id))
    throw new TrothError(
      `${file} exists, and is not a feature tagged @${spec.id}`,
      'Tag it, or name another file with --file.',
    );
  return readForEdit(snapshot, file);
}

/** Its steps match no definition, so that the scenario cannot pass until someone writes it. */
function scenarioFor({ id, title }: Behavior): string[] {
  const steps = ['Given <initial state>', 'When <action>', 'Then <expected outcome>'];
  const todo = `# ${SCAFFOLD_MARK}: write the real steps and their definitions, then remove this comment.`;
  return ['', `  @${id}`, `  Scenario: ${oneLine(title)}`, ...[todo, ...steps].map((line) => `    ${line}`)];
}

/** Writes a tagged scenario for behaviors that have no test, and links each behavior to its scenario. */
export async function scaffold(project: Project, request: ScaffoldRequest): Promise<Scaffold> {
  const snapshot = await project.workTree();
  const specs = await loadAllSpecs(project, snapshot);
  const spec = specs.specs.find(({ id }) => id === request.spec.toUpperCase());
  if (!spec)
    throw new TrothError(
      `there is no spec ${request.spec}${didYouMean(
        request.spec,
        specs.specs.map(({ id }) => id),
      )}`,
      'troth spec list',
    );
  const own = specs.behaviors.filter((behavior) => behavior.spec === spec);
  const chosen = chooseBehaviors(snapshot, own, request.behaviors);
  const named = [...chosen, ...own].map(({ test }) => test?.file).find((path) => isFeature(path ?? ''));
  const file =
    request.file ??
    named ??
    `features/${slugify(spec.category ?? '') || 'features'}/${slugify(spec.title) || spec.id}${FEATURE}`;
  if (!isFeature(file) || /#|::/.test(file))
    throw new TrothError(`${file} must end in ${FEATURE}, and hold no "#" or "::"`);
  if (chosen.length === 0) return { file, scenarios: [] };

  const opening = await openingOf(project, snapshot, spec, file);
  const scenarios = chosen.map(({ id, title, adapter }) => ({
    id,
    title,
    adapter: request.adapter ?? (adapter && isGherkin(adapter) ? adapter : usualAdapter(snapshot, specs)),
    locator: spellLocator(file, [/[\p{L}\p{N}]/u.test(title) ? title : id]),
  }));
  const { setBehaviorField } = await project.schemas['spec-writer']();
  const link = planEdits(
    project,
    snapshot,
    scenarios.map(({ id, adapter, locator }) => [
      spec.file,
      (source) => setBehaviorField(setBehaviorField(source, id, 'locator', locator), id, 'adapter', adapter),
    ]),
  );
  const lineEnd = lineEndOf(opening);
  writeProjectFile(project.root, file, [opening.trimEnd(), ...chosen.flatMap(scenarioFor), ''].join(lineEnd));
  link();
  return { file, scenarios };
}
