export type Child = Node | string | false | undefined | readonly Child[];

function flatten(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return flatten(child);
    return child ? [child as Node | string] : [];
  });
}

/** Strings become text nodes, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string>>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, value);
  created.append(...flatten(children));
  return created;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...flatten(children));
}

const PAGE = 40;

/** A list that shows a page at a time, so that its length costs nothing. */
export function pagedList<T>(items: readonly T[], render: (item: T) => Child, whenEmpty = 'None.'): HTMLElement {
  if (items.length === 0) return element('p', { class: 'muted' }, whenEmpty);
  const list = element('ul', {});
  const more = element('button', { type: 'button' });
  const addPage = (): void => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + PAGE).map((item) => element('li', {}, render(item))));
    more.textContent = `Show more (${items.length - list.children.length} left)`;
    more.hidden = list.children.length === items.length;
    if (shown > 0) list.children[shown]?.querySelector<HTMLElement>('a, summary')?.focus();
  };
  more.addEventListener('click', addPage);
  addPage();
  return element('div', {}, list, more);
}

export function searchBox(label: string, onInput: (words: string[]) => void): HTMLInputElement {
  const box = element('input', { type: 'search', placeholder: label, 'aria-label': label });
  box.addEventListener('input', () => onInput(box.value.toLowerCase().split(/\s+/).filter(Boolean)));
  return box;
}
