import type { Verdict } from '../../lib/base/finding.ts';
import { count, fileLine } from '../../lib/base/output/words.ts';
import type { ReportDiff, ReportEdit, ReportStrength } from '../../lib/flows/report/report-data.ts';
import { fold, pagedList } from './controls.ts';
import { diffView } from './diff-view.ts';
import { type Child, element } from './dom.ts';
import { badge, command, survivorsLink } from './parts.ts';

export const MEANINGS: Readonly<Record<Verdict, string>> = {
  redefined: 'the old test fails on the new code',
  weaker: 'the new test checks less',
  removed: 'the test is gone, or no longer runs',
  unknown: 'troth could not show that the new test is as strong',
  equivalent: 'rewritten, and it notices every mutant that the old test did',
  stronger: 'the old checks stand, and more was added',
  same: 'only its layout, names or place changed',
};

const NAMED_TESTS = 3;

/** In words, since a green badge beside a verdict would read as an approval. */
function strengthNote({ strength, reason }: ReportStrength): Child {
  if (strength === 'proved') return element('p', { class: 'muted' }, 'The new test has been shown to be able to fail.');
  return element(
    'p',
    { class: 'warning' },
    `The new test is ${strength === 'hollow' ? 'hollow' : 'of unknown strength'}: ${reason}`,
  );
}

export function editCard(key: string, edit: ReportEdit): Child {
  const { verdict, evidence, tests, diffs, strength, outdated } = edit;
  const heading = [
    badge(verdict),
    element(
      'span',
      {},
      edit.suite && element('span', { class: 'muted' }, `${edit.suite} `),
      element('b', {}, tests.length > 1 ? `${count(tests.length, 'test')}, by one edit` : tests[0]),
    ),

    element('span', { class: 'path muted where' }, fileLine(edit)),
  ];
  const names = (): Child => pagedList(`${key}-tests`, tests, (name) => name);
  const body = (): Child => [
    element(
      'div',
      { class: 'witness' },
      element('p', { class: 'prose' }, evidence),
      strength && strengthNote(strength),
      outdated && element('p', { class: 'warning' }, `${outdated}.`),
      tests.length > 1 &&
        element(
          'div',
          { class: 'names' },
          tests.length > NAMED_TESTS
            ? fold(`${key}-tests`, `${tests[0]}, and ${tests.length - 1} more`, names)
            : names(),
        ),
    ),
    diffs.map((diff) => [
      (diffs.length > 1 || diff.file !== edit.file) && element('p', { class: 'aside path' }, diff.file),
      diffView(diff),
    ]),
    edit.command && element('div', { class: 'aside next' }, 'If this is meant:', command(edit.command)),
  ];
  return element('article', { class: 'card edit' }, fold(key, heading, body, true));
}

export function fileCard(key: string, diff: ReportDiff, startsOpen: boolean): Child {
  const marked = (wanted: string): number => diff.rows.filter(([mark]) => mark === wanted).length;
  const heading = [
    element('b', { class: 'path' }, diff.file),
    survivorsLink(diff.file),
    diff.omitted === 0 && element('span', { class: 'path muted where' }, `+${marked('+')} −${marked('-')}`),
  ];
  return element(
    'article',
    { class: 'card file' },
    fold(key, heading, () => diffView(diff), startsOpen),
  );
}
