import { groupBy } from '../../lib/base/collections.ts';
import { VERDICTS } from '../../lib/base/finding.ts';
import { count, shellWord, shortId } from '../../lib/base/output/words.ts';
import type { ReportChange, ReportDiff, ReportEdit, ReportEntry } from '../../lib/flows/report/report-data.ts';
import { fold, type Matches, pagedList, searchable } from './controls.ts';
import { type Child, element } from './dom.ts';
import { editCard, fileCard, MEANINGS } from './edit-card.ts';
import { behaviorsIn, blastRadius } from './model.ts';
import { badge, command, findingCard, graphAddress } from './parts.ts';

const CARDS = { page: 20 };
/** Code beside the edits starts unfolded if it is among the first files, and short. */
const OPEN_CODE = { files: 2, rows: 80 };

const startsOpen = (at: number, { rows }: ReportDiff): boolean => at < OPEN_CODE.files && rows.length <= OPEN_CODE.rows;
const testsOf = (edits: readonly ReportEdit[]): number => edits.reduce((sum, { tests }) => sum + tests.length, 0);
const linesOf = ({ file, rows }: ReportDiff): string => [file, ...rows.map((row) => row[3])].join('\n');
const textOf = ({ verdict, evidence, file, suite, tests, diffs }: ReportEdit): string =>
  [verdict, evidence, file, suite, ...tests, ...diffs.map(linesOf)].join('\n');

/** Items keep the numbers that they have with no search, so that a fold stays with its item. */
const matching = <T>(items: readonly T[], test: (item: T) => boolean): [number, T][] =>
  [...items.entries()].filter(([, item]) => test(item));

export const testsToReview = ({ entries }: ReportChange): number => testsOf(entries.flatMap(({ edits }) => edits));

function headline(change: ReportChange): [tone: string, text: string] {
  const { entries, findings, harness, isReadOnly } = change;
  const deeds = (some: readonly ReportEntry[]): string => {
    const [tests, gates] = [
      testsOf(some.flatMap(({ edits }) => edits)),
      some.flatMap(({ loosened }) => loosened).length,
    ];
    return [tests > 0 && count(tests, 'changed test'), gates > 0 && count(gates, 'loosened gate')]
      .filter(Boolean)
      .join(' and ');
  };
  const [open, declared] = [
    deeds(entries.filter(({ record }) => !record)),
    deeds(entries.filter(({ record }) => record)),
  ];
  if (open) return ['bad', `${open} with no record${declared && `, and ${declared} with one`}`];
  if (findings.some(({ kind }) => kind === 'blocks'))
    return ['bad', declared ? `${declared}, declared but blocked` : 'This change is blocked'];
  if (declared) return ['warn', `${declared}, declared and yours to judge`];
  if (findings.length > 0) return ['warn', 'This change could not be fully checked'];
  if (isReadOnly) return ['warn', 'Reading alone found no edit that needs a record'];
  return harness.length > 0
    ? ['warn', 'No edit needs a record, but the harness changed']
    : ['good', 'No edit needs a record'];
}

function summary(change: ReportChange): Child {
  const { base, baseCommit, files, entries, isReadOnly } = change;
  const [tone, text] = headline(change);
  const byVerdict = groupBy(
    entries.flatMap(({ edits }) => edits),
    ({ verdict }) => verdict,
  );
  const reached = blastRadius(files);
  const [others, behaviors] = [reached.size - files.length, behaviorsIn(reached.keys()).length];
  const beyond = [others > 0 && count(others, 'other'), behaviors > 0 && count(behaviors, 'behavior')].filter(Boolean);
  const reach = `${count(files.length, 'source file')} changed${beyond.length > 0 ? `, reaching ${beyond.join(' and ')}` : ''}`;
  return element(
    'section',
    { class: `summary ${tone}` },
    element('h2', {}, text),
    element(
      'ul',
      { class: 'tally' },
      VERDICTS.filter((verdict) => byVerdict.has(verdict)).map((verdict) =>
        element(
          'li',
          {},
          element('b', {}, `${testsOf(byVerdict.get(verdict) ?? [])} `),
          badge(verdict),
          ` ${MEANINGS[verdict]}`,
        ),
      ),
    ),
    element(
      'p',
      { class: 'muted' },
      `Since ${base}${baseCommit && !baseCommit.startsWith(base) ? ` (${shortId(baseCommit)})` : ''}: `,
      element('a', { href: graphAddress('change') }, reach),
      '. Whether the tests pass is not shown here.',
    ),
    isReadOnly &&
      element(
        'p',
        { class: 'warning' },
        'No test was run for this page (--no-run). So it cannot tell that a test is redefined, that a rewritten one is as strong, or that the harness hides a failure, and troth check may judge otherwise.',
      ),
  );
}

function entryHead({ record, approval, edits }: ReportEntry, { base }: ReportChange): Child {
  const extent = element(
    'span',
    { class: 'muted' },
    [edits.length > 0 && count(testsOf(edits), 'test'), record?.date].filter(Boolean).map((part) => ` · ${part}`),
  );
  if (!record)
    return [
      element('h2', {}, 'Not declared', extent),
      element(
        'div',
        { class: 'next' },
        'No record gives a reason. To declare each change or see how to put it back:',
        command(`troth intent --base ${shellWord(base)}`),
      ),
    ];
  return [
    element('h2', { title: record.file }, record.id, extent),
    element('blockquote', { class: 'rationale' }, record.rationale),
    approval &&
      element('p', {}, badge(approval.kind), ` It ${approval.text.startsWith('claims') ? '' : 'is '}${approval.text}.`),
    !record.isBound &&
      element(
        'p',
        { class: 'warning' },
        'It was written with no evidence, so its writer may not have seen these changes.',
      ),
  ];
}

function editList(key: string, edits: readonly [number, ReportEdit][]): Child {
  return edits.length > 0 && pagedList(key, edits, ([at, edit]) => editCard(`${key}.${at}`, edit), CARDS);
}

function fileList(key: string, diffs: readonly [number, ReportDiff][], isOpen: typeof startsOpen): Child {
  return pagedList(key, diffs, ([at, diff]) => fileCard(`${key}.${at}`, diff, isOpen(at, diff)), CARDS);
}

function found(entry: ReportEntry, matches: Matches) {
  const about = `${entry.record?.id ?? 'undeclared'} ${entry.record?.rationale ?? ''}`;
  return {
    entry,
    edits: matching(entry.edits, (edit) => matches(`${about} ${textOf(edit)}`)),
    loosened: entry.loosened.filter(({ message }) => matches(`${about} loosened ${message}`)),
  };
}

function entrySection({ entry, edits, loosened }: ReturnType<typeof found>, change: ReportChange): Child {
  const key = entry.record?.id ?? 'undeclared';
  const code = entry.code.flatMap((at) => change.code[at] ?? []);
  return element(
    'section',
    { class: `entry ${entry.record ? 'declared' : 'undeclared'}` },
    element('div', { class: 'entry-head' }, entryHead(entry, change)),
    editList(key, edits),
    edits.length > 0 &&
      entry.newTests.length > 0 && [
        element('h3', {}, 'New tests in the files from which tests were removed'),
        fileList(`${key}-new`, [...entry.newTests.entries()], startsOpen),
      ],
    loosened.map(({ message }) => element('div', { class: 'card padded' }, badge('loosened'), ` ${message}`)),
    edits.length > 0 &&
      code.length > 0 && [
        element('h3', {}, 'What changed in the code that these tests load'),
        fileList(`${key}-code`, [...code.entries()], startsOpen),
      ],
  );
}

function results(change: ReportChange, matches: Matches, isSearching: boolean): Child {
  const entries = change.entries
    .map((entry) => found(entry, matches))
    .filter(({ edits, loosened }) => edits.length + loosened.length > 0);
  const [harness, testFiles] = [change.harness, change.testFiles].map((diffs) =>
    matching(diffs, (diff) => matches(linesOf(diff))),
  ) as [[number, ReportDiff][], [number, ReportDiff][]];
  const free = matching(change.free, (edit) => matches(textOf(edit)));
  const freeKinds = [
    ...groupBy(
      free.map(([, edit]) => edit),
      ({ verdict }) => verdict,
    ),
  ].map(([verdict, all]) => `${testsOf(all)} ${verdict}`);
  const weak = change.weak.filter(({ locator }) => matches(locator));
  const shown = testsOf(entries.flatMap(({ edits }) => edits.map(([, edit]) => edit)));
  return [
    isSearching &&
      element('p', { class: 'muted', role: 'status' }, `${shown} of ${count(testsToReview(change), 'changed test')}`),
    entries.length > 0 && pagedList('entries', entries, (each) => entrySection(each, change), { page: 10 }),
    harness.length > 0 && [
      element('h2', {}, 'Harness changed'),
      element('p', { class: 'muted' }, 'These files decide which tests run, and how.'),
      fileList('harness', harness, () => true),
    ],
    weak.length > 0 && [
      element('h2', {}, 'Tests that may not be able to fail'),
      pagedList('weak', weak, ({ locator, reason }) => [element('span', { class: 'path' }, locator), `: ${reason}`]),
    ],
    element(
      'div',
      { class: 'rest' },
      free.length > 0 &&
        fold(
          'free',
          `${count(testsOf(free.map(([, edit]) => edit)), 'edit needs', 'edits need')} no record: ${freeKinds.join(', ')}`,
          () => editList('free', free),
        ),
      testFiles.length > 0 &&
        fold('files', `All that changed in ${count(testFiles.length, 'test file')}, new tests too`, () =>
          fileList('files', testFiles, () => testFiles.length <= OPEN_CODE.files),
        ),
      change.notes.length > 0 &&
        fold(
          'notes',
          count(change.notes.length, 'note'),
          () => pagedList('notes', change.notes, (note) => element('p', { class: 'prose' }, note)),
          true,
        ),
    ),
  ];
}

/** What a change does to the project's promises, the gravest first. */
export function review(change: ReportChange): Child {
  return [
    summary(change),
    change.findings.length > 0 && pagedList('findings', change.findings, findingCard, { page: 3 }),
    searchable('Search the changed tests', (matches, isSearching) => results(change, matches, isSearching)),
  ];
}
