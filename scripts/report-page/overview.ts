import { STATES } from '../../lib/base/vocabulary/states.ts';
import { pagedList, searchable } from './controls.ts';
import { type Child, element } from './dom.ts';
import { data } from './model.ts';
import { badge, behaviorLink, fileLink, findingCard } from './parts.ts';

function figure(amount: number, label: string, href: string): Child {
  return element('a', { class: 'figure', href }, element('b', {}, amount.toLocaleString('en')), label);
}

export function overview(): Child {
  const inState = (state: string): number => data.behaviors.filter((behavior) => behavior.state === state).length;
  const troubled = data.behaviors.filter(({ state, coverage }) => state === 'accepted' && coverage === 'unknown');
  return [
    element(
      'div',
      { class: 'figures' },
      figure(data.specs.length, 'specs', '#trace'),
      STATES.map((state) => figure(inState(state), state, `#trace?q=${state}`)),
      figure(
        data.tests.reduce((sum, { tests }) => sum + tests, 0),
        'tests with no spec',
        '#graph',
      ),
      figure(data.findings.length, 'findings', '#findings'),
      figure(data.files.length, 'files', '#graph'),
    ),
    element(
      'div',
      { class: 'columns' },
      element(
        'section',
        {},
        element('h2', {}, 'Red, or of unknown coverage'),
        pagedList('troubled', troubled, (behavior) => [
          behaviorLink(behavior),
          ' ',
          badge(behavior.reason ?? 'unknown'),
        ]),
      ),
      element(
        'section',
        {},
        element('h2', {}, 'Uncovered code, widest reach first'),
        pagedList('uncovered', data.uncovered, fileLink),
      ),
    ),
  ];
}

export function findings(): Child {
  return [
    element('h2', {}, 'Open findings'),
    searchable('Search the findings', (matches) =>
      pagedList(
        'findings',
        data.findings.filter(({ kind, id, message, file }) => matches([kind, id, message, file].join(' '))),
        findingCard,
      ),
    ),
  ];
}

export function unread(): Child {
  return [
    element('h2', {}, 'What could not be read'),
    pagedList('notes', data.notes, (note) => note, { empty: 'Everything was read.' }),
  ];
}
