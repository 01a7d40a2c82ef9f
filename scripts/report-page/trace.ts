import { groupBy } from '../../lib/base/collections.ts';
import { count } from '../../lib/base/output/words.ts';
import type { ReportBehavior, ReportSpec } from '../../lib/flows/report/report-data.ts';
import { type Child, element, fill, pagedList, searchBox } from './dom.ts';
import { data, pathOf } from './model.ts';
import { badge, behaviorDetails, graphAddress } from './parts.ts';

const specs = new Map(data.specs.map((spec) => [spec.id, spec]));
const specText = (spec: ReportSpec | undefined): string =>
  [spec?.id, spec?.title, spec?.decisions].join(' ').toLowerCase();

function behaviorText({ id, title, state, locator, spec, exercises, intents }: ReportBehavior): string {
  const rationales = intents.map((intent) => intent.rationale);
  return [id, title, state, locator, specText(specs.get(spec)), ...exercises.map(pathOf), ...rationales]
    .join(' ')
    .toLowerCase();
}

const texts = new Map(data.behaviors.map((behavior) => [behavior, behaviorText(behavior)]));

function behaviorRow(behavior: ReportBehavior): Child {
  const row = element(
    'details',
    {},
    element('summary', {}, element('b', {}, behavior.id), ` ${behavior.title} `, badge(behavior.state)),
  );
  const inGraph = element('p', {}, element('a', { href: graphAddress('behavior', behavior.id) }, 'Show in the graph'));
  row.addEventListener(
    'toggle',
    () => row.append(element('div', { class: 'inset' }, behaviorDetails(behavior), inGraph)),
    { once: true },
  );
  return row;
}

/** Spec, behavior, test, code: searchable by a word of any of them. */
export function trace(query: string): Child {
  const [tally, results] = [element('p', { class: 'muted', role: 'status' }), element('div', { class: 'specs' })];
  const show = (words: readonly string[]): void => {
    const holdsAll = (text = ''): boolean => words.every((word) => text.includes(word));
    const found = data.behaviors.filter((behavior) => holdsAll(texts.get(behavior)));
    const bySpec = groupBy(found, (behavior) => behavior.spec);
    const shown = data.specs.filter((spec) => bySpec.has(spec.id) || holdsAll(specText(spec)));
    fill(tally, `${count(found.length, 'behavior')} in ${count(shown.length, 'spec')}`);
    fill(
      results,
      pagedList(
        shown,
        ({ id, title, file, decisions }) => [
          element('h3', {}, `${id} ${title}`),
          element('div', { class: 'path muted' }, file),
          decisions.map((decision) => element('blockquote', {}, decision)),
          pagedList(bySpec.get(id) ?? [], behaviorRow, 'No behaviors.'),
        ],
        'Nothing matches.',
      ),
    );
  };
  const box = searchBox('Search specs, behaviors, tests and files', show);
  box.value = query;
  show(query ? [query] : []);
  return [box, tally, results];
}
