import { toReport } from '../../base/finding.ts';
import { type Cause, causesOf, sentence } from '../../base/output/findings.ts';
import { markdownCode, markdownFence, markdownText } from '../../base/output/markdown.ts';
import type { Redact } from '../../base/output/redaction.ts';
import { clipped, count, fileLine, firstLines, paragraphs } from '../../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../base/paths.ts';
import { describeRuns } from '../../gates/behaviors.ts';
import type { CheckResult } from '../../gates/check.ts';
import { type Edit, nameOfTest } from '../../gates/edits.ts';
import type { Impact } from '../../graph/impact.ts';
import { isUnspecified } from '../../records/specs.ts';
import type { WeakTests } from '../status/weak-tests.ts';
import { type Block, type Form, folded } from './folding.ts';
import type { Entry, HarnessEdit, Review } from './review.ts';

/** GitHub refuses a comment past 65,536 characters, and a step summary past 1 MiB. This leaves room for the last line. */
const LIMIT = 64_000;
const MAX_TEXT_LENGTH = 600;
const MAX_RATIONALE_LENGTH = 2000;
const MAX_ITEMS = 100;
const DIFF = { long: 150, short: 12, width: 200 };

/** In the order in which things give way when the summary is too long. A block's later forms must stand later here. */
const ORDER = [
  'list',
  'long harness diff',
  'long diff',
  'finding detail',
  'harness diff',
  'diff',
  'finding',
  'harness',
  'edit',
  'long rationale',
  'record',
  'loosening',
] as const;

const form = (kind: (typeof ORDER)[number], text: string): Form => ({ text, worth: ORDER.indexOf(kind) });
const last = (text = ''): Form => ({ text, worth: Infinity });
const fixed = (text: string): Block => ({ forms: [last(text)] });

/** Writes the user's text, redacted. */
interface Pen {
  text(words: string, length?: number): string;
  fence(lines: readonly string[], most: number, language: string): string | false;
}

function penWith(redact: Redact): Pen {
  return {
    // On a code host `@name` would notify a person, and `#1` would link an issue.
    text: (words, length = MAX_TEXT_LENGTH) =>
      markdownText(clipped(redact(words), length)).replace(/([@#])(?=\w)/g, '$1&#8203;'),
    fence: (lines, most, language) =>
      lines.length > 0 &&
      markdownFence(
        firstLines(
          lines.map((line, at) => (at < most ? redact(line) : line)),
          most,
          DIFF.width,
        ),
        language,
      ),
  };
}

const section = (heading: string, blocks: readonly Block[]): Block[] =>
  blocks.length > 0 ? [fixed(`### ${heading}`), ...blocks] : [];

const bullets = (items: readonly string[]): string =>
  [...items.slice(0, MAX_ITEMS), ...(items.length > MAX_ITEMS ? [`And ${items.length - MAX_ITEMS} more.`] : [])]
    .map((item) => `- ${item}`)
    .join('\n');

/** One line that opens on a list. `summary` is troth's own text. */
function foldedList(summary: string, items: readonly string[]): Block {
  const whole = `<details><summary>${summary}</summary>\n\n${bullets(items)}\n\n</details>`;
  return { forms: [...(items.length > 0 ? [form('list', whole)] : []), last(`${summary}.`)] };
}

function editBlock(edit: Edit, { text, fence }: Pen): Block {
  const heading = `**${edit.verdict}** ${text(edit.subject)} ${markdownCode(fileLine(edit))}`;
  const withDiff = (most: number): string =>
    paragraphs(`${heading}<br>${text(sentence(edit.evidence))}`, fence(edit.diff, most, 'diff'));
  return {
    forms: [form('long diff', withDiff(DIFF.long)), form('diff', withDiff(DIFF.short)), form('edit', heading), last()],
  };
}

function recordBlock({ record, approval, edits }: Entry, { text }: Pen): Block {
  const tests = edits.reduce((sum, { changes }) => sum + changes.length, 0);
  const extent = tests > 0 ? `: ${count(tests, 'test')}` : '';
  if (!record) return fixed(`#### ❌ Not declared${extent}`);
  const remarks = [
    approval && `${record.id} ${approval.startsWith('claims') ? '' : 'is '}${approval}.`,
    record.isDelta && `Its delta is in ${record.file}.`,
    !record.isDelta &&
      record.stamps.length === 0 &&
      'It was written with no evidence, so its writer may not have seen these changes.',
  ].filter((remark) => typeof remark === 'string');
  const told = (length: number): string =>
    paragraphs(
      `#### ${record.isDelta ? text(record.id) : record.id}${extent}`,
      `> ${text(record.rationale, length)}`,
      remarks.map((each) => text(each)).join(' '),
    );
  return { forms: [form('long rationale', told(MAX_RATIONALE_LENGTH)), form('record', told(DIFF.width)), last()] };
}

const looseningBlocks = ({ loosened }: Entry, { text }: Pen): Block[] =>
  loosened.map(({ message }) => ({ forms: [form('loosening', `**loosened** ${text(message)}`), last()] }));

function entryBlocks(entry: Entry, pen: Pen): Block[] {
  return [recordBlock(entry, pen), ...entry.edits.map((edit) => editBlock(edit, pen)), ...looseningBlocks(entry, pen)];
}

function harnessBlock({ file, diff }: HarnessEdit, { fence }: Pen): Block {
  const withDiff = (most: number): string => paragraphs(markdownCode(file), fence(diff, most, 'diff'));
  return {
    forms: [
      form('long harness diff', withDiff(DIFF.long)),
      form('harness diff', withDiff(DIFF.short)),
      form('harness', markdownCode(file)),
      last(),
    ],
  };
}

function newcomersBlock(file: string, lines: readonly string[], { fence }: Pen): Block {
  const summary = '<details><summary>The new tests of a file that lost one</summary>';
  return {
    forms: [
      form('list', paragraphs(summary, markdownCode(file), fence(lines, DIFF.long, 'diff'), '</details>')),
      last(),
    ],
  };
}

function findingBlock({ subject, file, line, message, detail, fix }: Cause, { text, fence }: Pen): Block {
  const heading = [subject && `**${text(subject)}**`, file && markdownCode(fileLine({ file, line })), text(message)]
    .filter(Boolean)
    .join(' ');
  const whole = paragraphs(heading, fence(detail ?? [], DIFF.short, ''), fix && text(fix));
  return { forms: [form('finding detail', whole), form('finding', heading), last()] };
}

function freeBlocks({ gates: { intent } }: CheckResult, { text }: Pen): Block[] {
  if (!intent) return [fixed('The intent gate did not run, so no edit to a test was judged.')];
  const items = intent.free.map(
    (each) => `${each.verdict}: ${text(nameOfTest(each), DIFF.width)} ${markdownCode(fileLine(each))}`,
  );
  return intent.summary ? [foldedList(intent.summary, items)] : [];
}

function strengthBlocks({ no_check, hollow, proved }: WeakTests, { text }: Pen): Block[] {
  const items = [
    ...no_check.map((locator) => `${text(locator)} is new, and has no check`),
    ...hollow.map(({ locator, reason }) => `${text(locator)} is hollow: ${text(reason)}`),
  ];
  const weak = { forms: [form('finding detail', bullets(items)), last(`${count(items.length, 'test')} cannot fail.`)] };
  return [
    ...(items.length > 0 ? [weak] : []),
    ...(proved > 0
      ? [fixed(`\`troth prove\` has shown that ${count(proved, 'test')} in the changed files can fail.`)]
      : []),
  ];
}

function runsBlock({ gates: { behaviors } }: CheckResult, { text }: Pen): Block {
  if (!behaviors) return fixed('The behaviors gate did not run.');
  const runs = [
    ...[...behaviors.observations].map(([behavior, { verdict }]) => ({
      name: isUnspecified(behavior) ? behavior.id : `${behavior.id} ${behavior.title}`,
      verdict,
      reason: behaviors.reasons.get(behavior) ?? '',
    })),
    ...behaviors.files.map(({ file, verdict, reason }) => ({ name: file, verdict, reason })),
  ].sort((a, b) => Number(a.verdict === 'passed') - Number(b.verdict === 'passed'));
  return foldedList(
    [
      ...describeRuns(behaviors),
      ...(behaviors.redBeside > 0 ? [`${count(behaviors.redBeside, 'other test')} failed`] : []),
    ].join('; '),
    runs.map(({ name, verdict, reason }) => `${verdict}: ${text(name)} (${text(reason)})`),
  );
}

function blastRadiusBlock({ input_files, direct_dependents, transitive_dependents }: Impact): Block {
  const changed = input_files.filter((path) => !isWithin(path, KNOWLEDGE_BASE));
  const direct = count(direct_dependents.length, 'direct dependent');
  const summary = `${count(changed.length, 'file')} changed, with ${direct} and ${transitive_dependents.length} indirect`;
  return foldedList(summary, [...direct_dependents, ...transitive_dependents].map(markdownCode));
}

/** A declared change is still one for a person to judge, so only a pass with none gets the tick. */
function headingOf(status: string, { entries }: Review): string {
  if (status !== 'pass') return status === 'blocked' ? '❌ troth: blocked' : '⚠️ troth: could not check';
  const tests = entries.flatMap(({ edits }) => edits).reduce((sum, { changes }) => sum + changes.length, 0);
  const deeds = [
    tests > 0 && `changes what ${count(tests, 'test promises', 'tests promise')}`,
    entries.some(({ loosened }) => loosened.length > 0) && 'loosens a gate',
  ].filter(Boolean);
  return deeds.length > 0 ? `⚠️ troth: passes, and ${deeds.join(' and ')}` : '✅ troth: every gate passes';
}

export interface Summarised {
  readonly result: CheckResult;
  readonly review: Review;
  readonly impact: Impact;
  readonly weak: WeakTests;
}

/** What a reviewer needs to know of a change, as Markdown. */
export function pullRequestSummary({ result, review, impact, weak }: Summarised, redact: Redact): string {
  const { status, findings, notes } = toReport(result);
  const pen = penWith(redact);
  const entries = (hasEdits: boolean): Block[] =>
    review.entries.filter(({ edits }) => edits.length > 0 === hasEdits).flatMap((entry) => entryBlocks(entry, pen));
  const shown = new Set(
    review.entries.flatMap(({ edits }) => edits.flatMap(({ changes }) => changes[0]?.causes ?? [])),
  );
  const others = findings.filter(({ verdict, rule }) => !verdict && rule !== 'gate-loosened');
  const isUndeclared = review.entries.some(({ record }) => !record);
  const { text, isWhole } = folded(
    [
      fixed(`## ${headingOf(status, review)}`),
      ...section('Guarantees changed', entries(true)),
      ...[...review.newcomers].map(([file, lines]) => newcomersBlock(file, lines, pen)),
      ...section('Gates loosened', entries(false)),
      ...(isUndeclared
        ? [fixed('To declare what is meant, or to see how to put it back, run `troth intent` with the same `--base`.')]
        : []),
      ...section(
        'Harness changed',
        review.harness.filter(({ file }) => !shown.has(file)).map((edit) => harnessBlock(edit, pen)),
      ),
      ...section(
        'Findings',
        causesOf(others).map((finding) => findingBlock(finding, pen)),
      ),
      ...section('Strength of the tests', strengthBlocks(weak, pen)),
      ...section('The rest', [
        ...freeBlocks(result, pen),
        runsBlock(result, pen),
        blastRadiusBlock(impact),
        ...(notes.length > 0
          ? [
              foldedList(
                count(notes.length, 'note'),
                notes.map((note) => pen.text(note)),
              ),
            ]
          : []),
      ]),
    ],
    LIMIT,
  );
  return paragraphs(text, !isWhole && '**This was shortened to fit.** `troth report --base REV` shows more.');
}
