// All that a reader chose is in the address: `#view/kind/value?q=words&n.list=80&open=fold&at=place&theme=dark`.
// A link to another view or selection is a step for Back. Everything after the `?` changes the current step.

function split(): [path: string, state: URLSearchParams] {
  const [path = '', ...rest] = location.hash.slice(1).split('?');
  return [path, new URLSearchParams(rest.join('?'))];
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    // A link that was cut short still opens its view.
    return part;
  }
}

export const route = (): string[] => split()[0].split('/').map(decoded);

export const state = (): URLSearchParams => split()[1];

export function remember(edit: (state: URLSearchParams) => void): void {
  const [path, current] = split();
  edit(current);
  const query = current.toString();
  history.replaceState(history.state, '', `#${path}${query && `?${query}`}`);
}
