import { count, fileLine } from '../../lib/base/output/words.ts';
import { STATES } from '../../lib/base/vocabulary/states.ts';
import type { ReportChange } from '../../lib/flows/report/report-data.ts';
import { type Child, element, pagedList } from './dom.ts';
import { behaviorsById, behaviorsIn, blastRadius, data } from './model.ts';
import { badge, behaviorLink, fileLink, graphAddress, intentNote } from './parts.ts';

function figure(amount: number, label: string, href: string): Child {
  return element('a', { class: 'figure', href }, element('b', {}, amount.toLocaleString('en')), label);
}

function changeSection({ base, files, guarantees }: ReportChange): Child {
  const reached = blastRadius(files);
  const summary = `${count(files.length, 'source file')} changed, reaching ${count(reached.size - files.length, 'other')} and ${count(behaviorsIn(reached.keys()).length, 'behavior')}`;
  return [
    element('h2', {}, `Since ${base}`),
    element('p', {}, element('a', { href: graphAddress('change') }, summary)),
    element('h3', {}, 'Guarantees changed'),
    pagedList(guarantees, ({ behavior, message, intent }) => {
      const current = behaviorsById.get(behavior);
      return [
        current ? behaviorLink(current) : element('b', {}, behavior),
        ` ${message} `,
        intent ? intentNote(intent) : badge('undeclared'),
      ];
    }),
  ];
}

export function overview(): Child {
  const inState = (state: string): number => data.behaviors.filter((behavior) => behavior.state === state).length;
  const troubled = data.behaviors.filter(({ state, coverage }) => state === 'accepted' && coverage === 'unknown');
  return [
    element(
      'div',
      { class: 'figures' },
      figure(data.specs.length, 'specs', '#trace'),
      STATES.map((state) => figure(inState(state), state, `#trace/${state}`)),
      figure(
        data.tests.reduce((sum, { tests }) => sum + tests, 0),
        'tests with no spec',
        '#graph',
      ),
      figure(data.findings.length, 'findings', '#findings'),
      figure(data.files.length, 'files', '#graph'),
    ),
    data.change && changeSection(data.change),
    element(
      'div',
      { class: 'columns' },
      element(
        'section',
        {},
        element('h2', {}, 'Red, or of unknown coverage'),
        pagedList(troubled, (behavior) => [behaviorLink(behavior), ' ', badge(behavior.reason ?? 'unknown')]),
      ),
      element(
        'section',
        {},
        element('h2', {}, 'Uncovered code, widest reach first'),
        pagedList(data.uncovered, fileLink),
      ),
    ),
  ];
}

export function findings(): Child {
  return [
    element('h2', {}, 'Open findings'),
    pagedList(data.findings, ({ kind, id, message, file, line }) => [
      badge(kind),
      ' ',
      id && element('b', {}, `${id} `),
      message,
      file && element('div', { class: 'path muted' }, fileLine({ file, line })),
    ]),
  ];
}

export function unread(): Child {
  return [element('h2', {}, 'What could not be read'), pagedList(data.notes, (note) => note, 'Everything was read.')];
}
