import type { StoredFingerprints } from '../../../schemas/behavior-graph.ts';
import { groupBy } from '../../base/collections.ts';
import { clipped, oneLine, sample } from '../../base/output/words.ts';
import { hasForeignSpecs } from '../../records/foreign/files.ts';
import { relatedFiles } from '../../records/related-code.ts';
import { type Behavior, loadSpecs, type Spec } from '../../records/specs.ts';
import { describeProblems } from '../../repo/derive.ts';
import { readFingerprints } from '../../runs/behavior-graph.ts';
import { isLive } from '../../skills/governance/rules/rules.ts';
import { rulesOver } from './governance.ts';
import { type Gathered, governs, type Item, type Subject } from './item.ts';
import type { Ranked } from './ranking.ts';

/** More behaviors of one file than this are only counted. `troth spec show` lists them. */
const MAX_TITLES = 4;
const MAX_TITLE_LENGTH = 120;

interface Touched {
  readonly behavior: Behavior;
  readonly why: string;
  readonly isDirect: boolean;
}

/** Answers from the stored fingerprints and the graph, so it runs no test. */
function touch(
  { changed, radius }: Subject,
  fingerprints: StoredFingerprints,
  behavior: Behavior,
): Touched | undefined {
  const { coverage, exercises = [] } = fingerprints[behavior.id] ?? {};
  const test = behavior.test?.file ?? '';
  const runs = behavior.entry ? [...new Set([behavior.entry, ...exercises])] : exercises;
  const touched = (why: string, isDirect: boolean): Touched => ({ behavior, why, isDirect });
  if (changed.has(test)) return touched('its test is being changed', true);
  const guarded = relatedFiles(behavior.guards, changed);
  if (guarded.length > 0) return touched(`guards ${sample(guarded, 1)}`, true);
  const direct = runs.filter((path) => changed.has(path));
  const ran = coverage === 'observed' ? direct.filter((path) => exercises.includes(path)) : [];
  if (ran.length > 0) return touched(`runs ${sample(ran, 1)}`, true);
  if (direct.length > 0) return touched(`may run ${sample(direct, 1)}`, true);
  if (changed.has(behavior.spec.file)) return touched('its spec is being changed', true);
  // Without an observed run, nothing shows that the test stays clear of what it imports.
  if (radius.has(test) && coverage !== 'observed') return touched('its test imports the change', true);
  return radius.has(test) || runs.some((path) => radius.has(path)) ? touched('lies downstream', false) : undefined;
}

/** A title that `spec adopt` took from a test means little without the suites around it. */
function titleOf({ title, test }: Behavior): string {
  return clipped(oneLine(test?.fragment?.endsWith(title) ? test.fragment : title), MAX_TITLE_LENGTH);
}

function listBehaviors(touched: readonly Touched[]): string[] {
  const groups = groupBy(
    touched,
    ({ why, behavior }) => `${behavior.test ? ` in ${behavior.test.file}` : ''} (${why})`,
  );
  return [...groups].map(([where, members]) => {
    const titles = members.map(({ behavior }) => `${behavior.id} ${titleOf(behavior)}`);
    return `${members.length} accepted${where}${members.length > MAX_TITLES ? '' : `: ${titles.join('; ')}`}`;
  });
}

async function specItem(subject: Subject, spec: Spec, touched: readonly Touched[]): Promise<Item[]> {
  // An accepted behavior is gated whatever its spec's status, but a retired spec's decisions bind no longer.
  const binds = isLive(spec);
  const ruled = await rulesOver(subject, binds ? spec.rules : []);
  const governed = binds ? governs(subject, spec.related_code) : undefined;
  const isEdited = subject.changed.has(spec.file);
  const why = ruled.why ?? governed?.why ?? (isEdited ? 'is being changed' : undefined);
  if (!why && touched.length === 0) return [];
  const isDirect = isEdited || ruled.why !== undefined || governed?.isDirect || touched.some((each) => each.isDirect);
  const intended = binds ? spec.intentional_decisions.map((decision) => `On purpose: ${oneLine(decision)}`) : [];
  return [
    {
      id: spec.id,
      title: spec.title,
      file: spec.file,
      why: why ?? 'the change reaches its behaviors',
      need: isDirect ? 'near' : 'far',
      details: [...intended, ...ruled.details, ...listBehaviors(touched)],
      behaviors: touched.map(({ behavior }) => behavior.id),
    },
  ];
}

/** `tags` are those of the specs that the change touches directly. */
export async function gatherSpecs(subject: Subject, ranked: readonly Ranked[]): Promise<Gathered & { tags: string[] }> {
  const { project, snapshot } = subject;
  const { specs, behaviors, problems } = await loadSpecs(project, snapshot);
  const { fingerprints, notes } = await readFingerprints(project, snapshot);
  const accepted = behaviors.filter(({ state }) => state === 'accepted');
  const ranks = new Map(ranked.map(({ file }, at) => [file, at]));
  const rankOf = (each: Touched | undefined): number => ranks.get(each?.behavior.test?.file ?? '') ?? ranks.size;
  const touched = groupBy(
    accepted.flatMap((behavior) => touch(subject, fingerprints, behavior) ?? []).sort((a, b) => rankOf(a) - rankOf(b)),
    ({ behavior }) => behavior.spec,
  );
  // What a spec says for itself comes before one that only lists tests, and those follow their tests.
  const placeOf = (spec: Spec): number =>
    spec.intentional_decisions.length + spec.rules.length > 0 ? -1 : rankOf(touched.get(spec)?.[0]);
  const ordered = specs.toSorted((a, b) => placeOf(a) - placeOf(b));
  const items = (await Promise.all(ordered.map((spec) => specItem(subject, spec, touched.get(spec) ?? [])))).flat();
  const direct = new Set(items.filter(({ need }) => need === 'near').map(({ file }) => file));
  return {
    items,
    notes: [...describeProblems(problems), ...notes],
    isAbsent: specs.length + problems.length === 0 && !hasForeignSpecs(snapshot.files.keys()),
    tags: specs.flatMap(({ file, tags }) => (direct.has(file) ? tags : [])),
  };
}
