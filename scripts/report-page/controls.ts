import { remember, state } from './address.ts';
import { type Child, element, fill } from './dom.ts';

// Each control keeps its state in the address, under a key that is its own within a view.

/** A list that shows a page at a time, so that its length costs nothing. */
export function pagedList<T>(
  key: string,
  items: readonly T[],
  render: (item: T) => Child,
  { empty = 'None.', page = 40 } = {},
): HTMLElement {
  if (items.length === 0) return element('p', { class: 'muted' }, empty);
  const list = element('ul', {});
  const more = element('button', { type: 'button' });
  const showUpTo = (end: number): void => {
    const shown = list.children.length;
    for (const [at, item] of items.slice(shown, end).entries())
      list.append(element('li', { 'data-place': `${key}.${shown + at}`, tabindex: '-1' }, render(item)));
    more.textContent = `Show more (${items.length - list.children.length} left)`;
    more.hidden = list.children.length === items.length;
  };
  more.addEventListener('click', () => {
    const shown = list.children.length;
    showUpTo(shown + page);
    remember((current) => current.set(`n.${key}`, String(list.children.length)));
    (list.children[shown] as HTMLElement).focus();
  });
  showUpTo(Math.max(page, Number(state().get(`n.${key}`)) || 0));
  return element('div', {}, list, more);
}

/** Its content is made when it is first opened. */
export function fold(key: string, summary: Child, content: () => Child, startsOpen = false): HTMLElement {
  const name = startsOpen ? 'shut' : 'open';
  const details = element('details', {}, element('summary', {}, summary));
  const fillOnce = (): void => {
    if (details.open && details.children.length === 1) details.append(element('div', {}, content()));
  };
  const isTurned = (): boolean => state().getAll(name).includes(key);
  details.open = startsOpen !== isTurned();
  fillOnce();
  details.addEventListener('toggle', () => {
    fillOnce();
    if (!details.isConnected || (details.open !== startsOpen) === isTurned()) return;
    remember((current) => (details.open === startsOpen ? current.delete(name, key) : current.append(name, key)));
  });
  return details;
}

export type Matches = (text: string) => boolean;

/** A search box, and under it what `results` makes of the words. A text matches if it holds them all. */
export function searchable(label: string, results: (matches: Matches, isSearching: boolean) => Child): Child {
  const box = element('input', { type: 'search', placeholder: label, 'aria-label': label });
  const found = element('div', {});
  const show = (): void => {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    fill(
      found,
      results((text) => words.every((word) => text.toLowerCase().includes(word)), words.length > 0),
    );
  };
  box.value = state().get('q') ?? '';
  box.addEventListener('input', () => {
    remember((current) => {
      for (const key of [...current.keys()]) if (key === 'at' || key.startsWith('n.')) current.delete(key);
      if (box.value) current.set('q', box.value);
      else current.delete('q');
    });
    show();
  });
  show();
  return [box, found];
}
