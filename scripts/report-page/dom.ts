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
