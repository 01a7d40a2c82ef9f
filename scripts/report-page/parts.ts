import type { ReportBehavior, ReportIntent } from '../../lib/flows/report/report-data.ts';
import { type Child, element, pagedList } from './dom.ts';
import { pathOf } from './model.ts';

// The pieces that several views show. A selection is in the address, so links, Back and bookmarks all work.

export function graphAddress(kind: 'file' | 'folder' | 'behavior' | 'change', value = ''): string {
  return `#graph/${kind}/${encodeURIComponent(value)}`;
}

export function badge(word: string): HTMLElement {
  return element('span', { class: 'badge', 'data-word': word }, word);
}

export function fileLink(file: number): HTMLElement {
  return element('a', { class: 'path', href: graphAddress('file', pathOf(file)) }, pathOf(file));
}

export function behaviorLink({ id, title, state }: ReportBehavior): Child {
  return [element('a', { href: graphAddress('behavior', id) }, element('b', {}, id), ` ${title}`), ' ', badge(state)];
}

export function intentNote({ id, date, approver, rationale }: ReportIntent): Child {
  const source = [id, date, approver && `approved by ${approver}`].filter(Boolean).join(' · ');
  return element('blockquote', {}, element('span', { class: 'muted' }, source), element('p', {}, rationale));
}

/** From a behavior to its test, its code and its history. */
export function behaviorDetails({ locator, adapter, coverage, reason, exercises, intents }: ReportBehavior): Child {
  return [
    element('h4', {}, 'Test'),
    element(
      'p',
      {},
      element('span', { class: 'path' }, locator ?? 'None yet.'),
      adapter && element('span', { class: 'muted' }, ` (${adapter})`),
    ),
    element('h4', {}, 'Code ', coverage && badge(coverage)),
    pagedList(exercises, fileLink, reason ? `Not known: ${reason}.` : 'Not known until it is accepted and run.'),
    element('h4', {}, 'Intent history'),
    intents.length > 0 ? intents.map(intentNote) : element('p', { class: 'muted' }, 'No change has been declared.'),
  ];
}
