import { count, fileLine } from '../../lib/base/output/words.ts';
import type {
  ReportBehavior,
  ReportFinding,
  ReportIntent,
  ReportStrength,
} from '../../lib/flows/report/report-data.ts';
import { pagedList } from './controls.ts';
import { type Child, element } from './dom.ts';
import { pathOf, survivorsByFile } from './model.ts';

// The pieces that several views show.

export function graphAddress(kind: 'file' | 'folder' | 'behavior' | 'change', value = ''): string {
  return `#graph/${kind}/${encodeURIComponent(value)}`;
}

export function badge(word: string): HTMLElement {
  return element('span', { class: 'badge', 'data-word': word }, word);
}

export function fileLink(file: number): HTMLElement {
  return element('a', { class: 'path', href: graphAddress('file', pathOf(file)) }, pathOf(file));
}

export function strengthBadge(found: ReportStrength | undefined): Child {
  return (
    found && [
      ' ',
      element(
        'span',
        { class: 'badge', 'data-word': found.strength, title: found.reason },
        found.strength === 'unknown' ? 'strength unknown' : found.strength,
      ),
    ]
  );
}

export function survivorsLink(file: string): Child {
  const amount = survivorsByFile.get(file)?.length ?? 0;
  return (
    amount > 0 && [
      ' ',
      element(
        'a',
        { class: 'badge', 'data-word': 'survivors', href: `#strength?q=${encodeURIComponent(file)}` },
        count(amount, 'survivor'),
      ),
    ]
  );
}

export const command = (text: string): HTMLElement => element('code', { class: 'command' }, text);

export function findingCard({
  kind,
  id,
  message,
  file,
  line,
  description,
  remedy,
  command: next,
}: ReportFinding): Child {
  return element(
    'div',
    { class: 'card padded' },
    element('p', {}, badge(kind), ' ', id && element('b', {}, `${id} `), message),
    file && element('p', { class: 'path muted' }, fileLine({ file, line })),
    description && element('p', { class: 'prose' }, description),
    remedy && element('p', { class: 'prose' }, element('b', {}, 'Remedy: '), remedy),
    next && command(next),
  );
}

export function behaviorLink({ id, title, state, strength }: ReportBehavior): Child {
  return [
    element('a', { href: graphAddress('behavior', id) }, element('b', {}, id), ` ${title}`),
    ' ',
    badge(state),
    strengthBadge(strength),
  ];
}

export function intentNote({ id, date, approver, rationale }: ReportIntent): Child {
  const source = [id, date, approver && `claims the approval of ${approver}`].filter(Boolean).join(' · ');
  return element('blockquote', {}, element('span', { class: 'muted' }, source), element('p', {}, rationale));
}

/** From a behavior to its test, its code and its history. */
export function behaviorDetails({
  id,
  locator,
  adapter,
  coverage,
  reason,
  exercises,
  intents,
  strength,
}: ReportBehavior): Child {
  return [
    element('h4', {}, 'Test'),
    element(
      'p',
      {},
      element('span', { class: 'path' }, locator ?? 'None yet.'),
      adapter && element('span', { class: 'muted' }, ` (${adapter})`),
    ),
    element('h4', {}, 'Strength', strengthBadge(strength)),
    strength
      ? element('p', {}, strength.reason)
      : element('p', { class: 'muted' }, `Not known. To find out, run: troth prove ${id}`),
    element('h4', {}, 'Code ', coverage && badge(coverage)),
    pagedList(`${id}-code`, exercises, (file) => [fileLink(file), survivorsLink(pathOf(file))], {
      empty: reason ? `Not known: ${reason}.` : 'Not known until it is accepted and run.',
    }),
    element('h4', {}, 'Intent history'),
    intents.length > 0 ? intents.map(intentNote) : element('p', { class: 'muted' }, 'No change has been declared.'),
  ];
}
