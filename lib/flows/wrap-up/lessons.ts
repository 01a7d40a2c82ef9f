import { groupBy, sortedUnique } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { clipped, oneLine, sample } from '../../base/output/words.ts';
import { nameOf } from '../../base/paths.ts';
import { walk } from '../../base/walk.ts';
import { intentGate } from '../../gates/intent.ts';
import { internalImports, loadGraph } from '../../graph/code-graph.ts';
import { parseLocator } from '../../languages/locator.ts';
import { isSource } from '../../languages/product-code.ts';
import { isTestCode } from '../../languages/test-files.ts';
import { slugify } from '../../records/ids.ts';
import { hasRationale, type Intent, newIntents } from '../../records/intents.ts';
import { relatedFiles } from '../../records/related-code.ts';
import { loadSpecs } from '../../records/specs.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { editsIn } from '../../repo/range.ts';
import { filesUnder, readText, type Snapshot } from '../../repo/snapshot.ts';
import { LOG_FILES, readLogs } from '../../skills/governance/findings/log.ts';
import { loadStatements } from '../../skills/governance/statements.ts';
import { LEDGER_FILE, loadFindings } from '../../skills/security/ledger.ts';
import { type Block, type Lesson, recall } from './memory.ts';

// What a piece of work taught, in the words that people gave at the time. No model takes part (INV-PURE).

/** A second try is how anyone answers a block. */
const REPEATED = 3;
const MAX_FILES = 8;
const MAX_TITLE = 120;

function lesson(kind: Lesson['kind'], key: readonly string[], about: Omit<Lesson, 'id' | 'kind'>): Lesson {
  const id = [kind, slugify(key[0] ?? '', 32), digest(key.join('\0')).slice(0, 6)].filter(Boolean).join('-');
  const files = [...new Set(about.files)].slice(0, MAX_FILES).sort();
  return { id, kind, title: clipped(oneLine(about.title), MAX_TITLE), summary: oneLine(about.summary), files };
}

const ended = (text: string): string => text.trim().replace(/(?<![.!?])$/, '.');

/** A record may also retire a test or loosen a setting, which says nothing of how the code behaves. */
function redefines(head: Snapshot, record: Intent): boolean {
  const isShown = /^### (redefined|unknown): /m.test(readText(head, record.file) ?? '');
  return hasRationale(record) && (isShown || record.stamps.length === 0);
}

/** The OpenSpec changes that stood as records, each with the tests that it redefined. Only the gate knows which those are. */
async function redefiningDeltas(project: Project, change: Change): Promise<Intent[]> {
  if (filesUnder(change.head, 'openspec/changes').length === 0) return [];
  const { changes, declared } = await intentGate(project, change);
  const covered = changes.flatMap(({ behavior, successor = behavior, verdict }) => {
    const record = declared.get(behavior.id);
    return record?.isDelta && (verdict === 'redefined' || verdict === 'unknown') ? [{ record, successor }] : [];
  });
  return [...groupBy(covered, ({ record }) => record.id).values()].map((group) => ({
    ...(group[0]?.record as Intent),
    tests: sortedUnique(group.flatMap(({ successor }) => successor.locator ?? [])),
  }));
}

async function redefinedPromises(project: Project, change: Change, records: readonly Intent[]): Promise<Lesson[]> {
  const { head } = change;
  if (records.length === 0) return [];
  const [{ behaviors }, graph] = [await loadSpecs(project, head), await loadGraph(project, head)];
  return records.flatMap((record) => {
    // Other commits of the same work taught nothing about this promise.
    const edits = editsIn(project, change);
    const tests = record.tests.map((locator) => parseLocator(locator));
    // A delta may be committed well before its code, and is later moved to the archive.
    const marks = record.isDelta ? tests.map(({ file }) => file) : [record.file];
    const commits = new Set(edits.filter(({ path }) => marks.includes(path)).map(({ commit }) => commit));
    const paths =
      commits.size > 0 ? edits.flatMap(({ commit, path }) => (commits.has(commit) ? path : [])) : [...change.paths];
    const code = paths.filter((path) => head.files.has(path) && isSource(path) && !isTestCode(path));
    const named = behaviors.filter(({ id }) => record.behaviors.includes(id));
    const titles = [...named.map(({ title }) => title), ...tests.map(({ file, fragment }) => fragment ?? file)];
    if (titles.length === 0) return [];
    const testFiles = sortedUnique([
      ...named.flatMap(({ test }) => test?.file ?? []),
      ...tests.map(({ file }) => file),
    ]);
    const imported = walk(testFiles, (path) => internalImports(graph.files.get(path)));
    const related = named.flatMap(({ spec, entry }) => [...spec.related_code, ...(entry ? [entry] : [])]);
    const reached = [...code.filter((path) => imported.has(path)), ...relatedFiles(related, code)];
    const subjects = sample([...record.behaviors, ...record.tests], 3);
    return lesson('redefined', [titles[0] as string, record.isDelta ? record.rationale : nameOf(record.file)], {
      title: `Changed on purpose: ${sample(titles, 2)}`,
      summary: `${ended(record.rationale)} That is why ${record.id} redefined ${subjects}, so do not restore the old behavior.`,
      // A test that starts the program imports none of it.
      files: [...(reached.length > 0 || code.length > MAX_FILES ? reached : code), ...testFiles],
    });
  });
}

async function refutedFindings(project: Project, { base, head, paths }: Change): Promise<Lesson[]> {
  if (!Object.values(LOG_FILES).some((file) => paths.has(file))) return [];
  const refutedIn = async (snapshot: Snapshot) =>
    (await readLogs(project, snapshot)).threads.filter(({ answer }) => answer?.verdict === 'refuted' && answer.reason);
  const old = new Set((await refutedIn(base)).map(({ id }) => id));
  const { statements } = await loadStatements(project, head);
  return (await refutedIn(head))
    .filter(({ id }) => !old.has(id))
    .map(({ id, subject: { against, spec }, path, answer }) => {
      const statement = statements.find((each) => each.id === against);
      const flagged = path ?? spec ?? '';
      return lesson('refuted', [`${against} ${nameOf(flagged)}`, id], {
        title: `${flagged} does not break ${against}${statement ? ` (${statement.title})` : ''}`,
        summary: `${ended(answer?.reason ?? '')} That is why ${id}, which held ${flagged} against ${against}, was refuted.`,
        files: path ? [path] : statements.filter((each) => [against, spec].includes(each.id)).map(({ file }) => file),
      });
    });
}

async function dismissedAlarms(project: Project, { base, head, paths }: Change): Promise<Lesson[]> {
  if (!paths.has(LEDGER_FILE)) return [];
  const dismissedIn = async (snapshot: Snapshot) =>
    (await loadFindings(project, snapshot)).findings.filter(
      ({ status, resolution }) =>
        status !== 'open' && resolution?.by === 'person' && ['false-positive', 'intentional'].includes(resolution.kind),
    );
  const old = new Set((await dismissedIn(base)).map(({ id }) => id));
  return (await dismissedIn(head))
    .filter(({ id }) => !old.has(id))
    .map(({ id, title, file, resolution }) => {
      const verdict = resolution?.kind === 'intentional' ? 'intended' : 'a false alarm';
      return lesson('refuted', [id, file], {
        title: `${title}: ${verdict}`,
        summary: `${ended(resolution?.reason ?? '')} That is why the security finding ${id} was closed as ${verdict}.`,
        files: file ? [file] : [],
      });
    });
}

/** A promise that a record has since changed no longer stands in the way. */
function repeatedBlocks(project: Project, { head }: Change, records: readonly Intent[]): Lesson[] {
  const changed = new Set(records.flatMap(({ behaviors, tests }) => [...behaviors, ...tests]));
  return [...groupBy(recall(project, 'blocks'), ({ subject }) => subject)].flatMap(([subject, blocks]) => {
    const attemptsOf = (some: readonly Block[]): number => new Set(some.map(({ attempt }) => attempt)).size;
    const files = sortedUnique(blocks.flatMap((block) => block.files)).filter(
      (file) => head.files.has(file) && attemptsOf(blocks.filter((block) => block.files.includes(file))) >= REPEATED,
    );
    if (changed.has(subject) || files.length === 0) return [];
    const { title, message } = blocks.at(-1) as Block;
    return lesson('blocked', [subject], {
      title: `Easy to break: ${title}`,
      summary: `${attemptsOf(blocks)} different changes to ${sample(files, 3)} were refused over ${subject}. The last time: ${ended(message)} Read it before you edit here.`,
      files,
    });
  });
}

export async function findLessons(project: Project, change: Change): Promise<Lesson[]> {
  const { records } = await newIntents(project, change);
  const redefining = records.filter((record) => redefines(change.head, record));
  const deltas = await redefiningDeltas(project, change);
  return [
    ...(await redefinedPromises(project, change, [...redefining, ...deltas])),
    ...(await refutedFindings(project, change)),
    ...(await dismissedAlarms(project, change)),
    ...repeatedBlocks(project, change, [...records, ...deltas]),
  ];
}
