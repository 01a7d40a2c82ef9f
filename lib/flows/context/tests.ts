import { groupBy } from '../../base/collections.ts';
import { clipped, count, fileLine, oneLine, sample } from '../../base/output/words.ts';
import { requirementsByTestFile } from '../../guarantees/requirements/links.ts';
import { parseLocator } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { pendingFor } from '../../records/foreign/deltas.ts';
import { loadRequirements } from '../../records/foreign/requirements.ts';
import { compareIds } from '../../records/ids.ts';
import { type Intent, readIntents } from '../../records/intents.ts';
import { type Behavior, loadSpecs } from '../../records/specs.ts';
import { guardedFiles } from '../../runners/guarded-files.ts';
import { flakyIn } from '../../runs/flaky.ts';
import { lastRuns } from '../../runs/last-runs.ts';
import { storedStrengths } from '../../runs/mutants/stored-strengths.ts';
import { testCases } from '../../syntax/outline.ts';
import type { Gathered, Item, Subject } from './item.ts';
import { type Ranked, rankTests } from './ranking.ts';

/** Past these, a file is only named, and nothing is read of it. */
const MAX_DESCRIBED = 20;
const MAX_TITLES = 3;
const MAX_TITLE_LENGTH = 120;
const MAX_RATIONALE_LENGTH = 200;

type Titled = readonly [title: string, line: number, endLine: number];

/** Outlines are large, and these are all that is needed of them. */
async function titlesIn({ project, snapshot }: Subject, files: readonly string[]): Promise<(file: string) => Titled[]> {
  const shelf = project.cache.shelf<Titled[]>('test-titles');
  const keyOf = (file: string): string => `${file} ${snapshot.files.get(file)}`;
  const missing = files.filter((file) => !shelf.get(keyOf(file)));
  const outlines = missing.length > 0 ? await readOutlines(project, snapshot, missing) : undefined;
  for (const file of missing) {
    const outline = outlines?.get(file);
    const tests = outline ? testCases(outline) : [];
    shelf.set(
      keyOf(file),
      tests.map(({ titles, unit }) => [titles.join(' > '), unit.line, unit.endLine]),
    );
  }
  return (file) => shelf.get(keyOf(file)) ?? [];
}

const titled = (label: string, titles: readonly string[]): string[] =>
  titles.length > 0
    ? [
        `${label}: ${sample(
          [...new Set(titles)].map((title) => `"${clipped(oneLine(title), MAX_TITLE_LENGTH)}"`),
          MAX_TITLES,
        )}`,
      ]
    : [];

function lastChange(records: readonly Intent[], file: string, behaviors: readonly Behavior[]): string[] {
  const namesIn = ({ tests, behaviors: ids }: Intent): string[] => [
    ...ids.filter((id) => behaviors.some((each) => each.id === id)),
    ...tests
      .map((name) => parseLocator(name))
      .flatMap((test) => (test.file === file ? (test.fragment ?? 'its tests') : [])),
  ];
  const record = records.findLast((each) => namesIn(each).length > 0);
  if (!record) return [];
  const when = record.date ? ` on ${record.date}` : '';
  const what = clipped(sample(namesIn(record), 1), MAX_TITLE_LENGTH);
  return [
    `Last changed${when} (${record.id}, for ${what}): ${clipped(oneLine(record.rationale), MAX_RATIONALE_LENGTH)}`,
  ];
}

/** A line for each of the first requirements of another tool that a file's tests are linked to. */
async function proves({ project, snapshot }: Subject, links: readonly { readonly key: string }[]): Promise<string[]> {
  const keys = new Set(links.map(({ key }) => key));
  if (keys.size === 0) return [];
  const linked = (await loadRequirements(project, snapshot)).requirements.filter(({ key }) => keys.has(key));
  const told: string[] = [];
  for (const each of linked.slice(0, MAX_TITLES)) {
    const text = clipped(oneLine(each.text), MAX_RATIONALE_LENGTH);
    told.push(
      [`Proves ${each.key} (${fileLine(each)}): ${text}`, ...(await pendingFor(project, snapshot, each))].join('; '),
    );
  }
  return [...told, ...(linked.length > told.length ? [`Proves ${linked.length - told.length} more`] : [])];
}

/** One line for each test file that a change reaches, the likeliest to break or to need an edit first. */
export async function gatherTests(subject: Subject): Promise<Gathered & { ranked: readonly Ranked[] }> {
  const { project, snapshot } = subject;
  const accepted = (await loadSpecs(project, snapshot)).behaviors.filter(({ state }) => state === 'accepted');
  const byFile = groupBy(accepted, ({ test }) => test?.file ?? '');
  const files = new Map(await guardedFiles(project, snapshot));
  for (const [file, [first]] of byFile) if (snapshot.files.has(file)) files.set(file, first?.adapter ?? '');
  if (files.size === 0) return { items: [], ranked: [], notes: [], isAbsent: false };

  const runs = lastRuns(project, files);
  const ranked = await rankTests(subject, [...files.keys()], runs);
  const described = ranked.slice(0, MAX_DESCRIBED).map(({ file }) => file);
  const titlesOf = await titlesIn(subject, described);
  const strengths = await storedStrengths(project, snapshot, described);
  const records = (await readIntents(project, snapshot)).records.toSorted(
    (a, b) => (a.date ?? '').localeCompare(b.date ?? '') || compareIds(a.id, b.id),
  );

  const requirements = await requirementsByTestFile(project, snapshot);

  const items: Item[] = [];
  for (const [at, { file, why, isNear, mentions }] of ranked.entries()) {
    const [run, behaviors, isDescribed] = [runs.of(file), byFile.get(file) ?? [], at < MAX_DESCRIBED];
    const tests = isDescribed ? titlesOf(file) : [];
    const troubles = {
      red: run?.red ?? [],
      flaky: isDescribed ? await flakyIn(project, snapshot, files.get(file) as string, file) : [],
      hollow: strengths.flatMap((each) =>
        each.file === file && each.strength === 'hollow' ? (parseLocator(each.locator).fragment ?? file) : [],
      ),
    };
    const total = Math.max(tests.length, run?.tests ?? 0);
    const counts = Object.entries({ accepted: behaviors, ...troubles }).flatMap(([word, { length }]) =>
      length > 0 ? `${length} ${word}` : [],
    );
    const naming = tests.filter(([, first, last]) => mentions.some((line) => first <= line && line <= last));
    items.push({
      id: file,
      title: [...(total > 0 ? [count(total, 'test')] : []), ...counts].join(', '),
      why,
      need: isNear && isDescribed ? 'near' : 'far',
      details: [
        ...titled('Red when it last ran', troubles.red),
        ...titled('Flaky', troubles.flaky),
        ...titled('Hollow', troubles.hollow),
        ...(isDescribed ? lastChange(records, file, behaviors) : []),
        ...(isDescribed ? await proves(subject, requirements.get(file) ?? []) : []),
        ...titled(
          'Named in',
          naming.map(([title]) => title),
        ),
      ],
    });
  }
  const isUnwatched = subject.focus.size > 0 && ranked.length > 1 && !ranked.some(({ file }) => runs.of(file));
  const notes = isUnwatched
    ? ['tests are ranked by imports and names, until `troth check --all` has shown which functions they run']
    : [];
  return { items, ranked, notes, isAbsent: false };
}
