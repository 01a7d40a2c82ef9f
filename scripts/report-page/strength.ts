import { count, fileLine } from '../../lib/base/output/words.ts';
import type { ReportSurvivor } from '../../lib/flows/report/report-data.ts';
import { pagedList, searchable } from './controls.ts';
import { diffView } from './diff-view.ts';
import { type Child, element } from './dom.ts';
import { data } from './model.ts';
import { badge, command } from './parts.ts';

function survivorCard({ line, why, isDated, diff }: ReportSurvivor): Child {
  return element(
    'article',
    { class: 'card' },
    element(
      'p',
      { class: 'padded' },
      element('b', { class: 'path' }, fileLine({ file: diff.file, line })),
      ` ${why}.`,
      isDated && element('span', { class: 'muted' }, ' Tests have changed since it was tried.'),
    ),
    diffView(diff, 'unified'),
  );
}

/** What stored runs of `prove` found: the tests that cannot fail, and the faults that no test notices. */
export function strength(): Child {
  const { proved, weak, survivors, omitted } = data.proof;
  if (proved + weak.length + survivors.length === 0)
    return [
      element('h2', {}, 'Nothing is known of the strength of these tests'),
      element('p', {}, 'To find out whether they can fail, run this and write the report again:'),
      command('troth prove'),
    ];
  return [
    element(
      'h2',
      {},
      `${count(proved, 'test')} proved, ${weak.length} not, and ${count(survivors.length + omitted, 'survivor')}`,
    ),
    element(
      'p',
      { class: 'muted' },
      'This covers only what troth prove has been run on. A survivor is a small fault in the code that the tests let pass.',
    ),
    searchable('Search by file or test', (matches) => [
      element('h3', {}, 'Tests that were not shown to fail'),
      pagedList(
        'weak',
        weak.filter(({ locator, strength: word }) => matches(`${word} ${locator}`)),
        (test) => [badge(test.strength), ' ', element('span', { class: 'path' }, test.locator), `: ${test.reason}`],
      ),
      element('h3', {}, 'Survivors'),
      pagedList(
        'survivors',
        survivors.filter(({ diff, line }) => matches(`${diff.file}:${line}`)),
        survivorCard,
        { page: 20 },
      ),
      omitted > 0 &&
        element(
          'p',
          { class: 'warning' },
          `${omitted} less grave survivors are left out. troth prove --format json lists them all.`,
        ),
    ]),
  ];
}
