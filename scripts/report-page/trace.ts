import { groupBy } from '../../lib/base/collections.ts';
import { count } from '../../lib/base/output/words.ts';
import type { ReportBehavior, ReportSpec } from '../../lib/flows/report/report-data.ts';
import { fold, pagedList, searchable } from './controls.ts';
import { type Child, element } from './dom.ts';
import { data, pathOf } from './model.ts';
import { badge, behaviorDetails, graphAddress, strengthBadge } from './parts.ts';

const specs = new Map(data.specs.map((spec) => [spec.id, spec]));
const specText = (spec: ReportSpec | undefined): string =>
  [spec?.id, spec?.title, spec?.decisions].join(' ').toLowerCase();

function behaviorText({ id, title, state, locator, spec, exercises, intents, strength }: ReportBehavior): string {
  const rationales = intents.map((intent) => intent.rationale);
  return [
    id,
    title,
    state,
    strength?.strength,
    locator,
    specText(specs.get(spec)),
    ...exercises.map(pathOf),
    ...rationales,
  ]
    .join(' ')
    .toLowerCase();
}

const texts = new Map(data.behaviors.map((behavior) => [behavior, behaviorText(behavior)]));

function behaviorRow(behavior: ReportBehavior): Child {
  const { id, title, state, strength } = behavior;
  return fold(id, [element('b', {}, id), ` ${title} `, badge(state), strengthBadge(strength)], () =>
    element(
      'div',
      { class: 'inset' },
      behaviorDetails(behavior),
      element('p', {}, element('a', { href: graphAddress('behavior', id) }, 'Show in the graph')),
    ),
  );
}

/** Spec, behavior, test, code: searchable by a word of any of them. */
export function trace(): Child {
  return searchable('Search specs, behaviors, tests and files', (matches) => {
    const found = data.behaviors.filter((behavior) => matches(texts.get(behavior) ?? ''));
    const bySpec = groupBy(found, (behavior) => behavior.spec);
    const shown = data.specs.filter((spec) => bySpec.has(spec.id) || matches(specText(spec)));
    const card = ({ id, title, file, decisions }: ReportSpec): Child =>
      element(
        'div',
        { class: 'card padded' },
        element('h3', {}, `${id} ${title}`),
        element('div', { class: 'path muted' }, file),
        decisions.map((decision) => element('blockquote', {}, decision)),
        pagedList(id, bySpec.get(id) ?? [], behaviorRow, { empty: 'No behaviors.' }),
      );
    return [
      element(
        'p',
        { class: 'muted', role: 'status' },
        `${count(found.length, 'behavior')} in ${count(shown.length, 'spec')}`,
      ),
      pagedList('specs', shown, card, { empty: 'Nothing matches.' }),
    ];
  });
}
