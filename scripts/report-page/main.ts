import { type Child, element, fill } from './dom.ts';
import { graph } from './graph.ts';
import { data } from './model.ts';
import { findings, overview, unread } from './overview.ts';
import { trace } from './trace.ts';

const VIEWS: Readonly<Record<string, readonly [label: string, render: (first: string, second: string) => Child]>> = {
  overview: ['Overview', overview],
  trace: ['Trace', trace],
  graph: ['Graph', graph],
  findings: [`Findings (${data.findings.length})`, findings],
  unread: [`Not read (${data.notes.length})`, unread],
};

const navigation = element('nav', { 'aria-label': 'Views' });
const main = element('main', { tabindex: '-1' });
const themeSwitch = element('button', { type: 'button' }, 'Light / dark');

function render(): void {
  const [asked = '', first = '', second = ''] = location.hash.slice(1).split('/').map(decodeURIComponent);
  const name = Object.hasOwn(VIEWS, asked) ? asked : 'overview';
  fill(
    navigation,
    Object.entries(VIEWS).map(([key, [label]]) =>
      element('a', { href: `#${key}`, ...(key === name && { 'aria-current': 'page' }) }, label),
    ),
  );
  fill(main, VIEWS[name]?.[1](first, second));
}

function setTheme(dark: boolean): void {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  render();
}

const systemTheme = matchMedia('(prefers-color-scheme: dark)');
systemTheme.addEventListener('change', () => setTheme(systemTheme.matches));
themeSwitch.addEventListener('click', () => setTheme(document.documentElement.dataset.theme !== 'dark'));
addEventListener('hashchange', () => {
  render();
  main.focus({ preventScroll: true });
});
addEventListener('keydown', (event) => {
  const box = main.querySelector('input');
  if (event.key !== '/' || !box || event.target === box) return;
  event.preventDefault();
  box.focus();
});

const title = element(
  'h1',
  {},
  data.project,
  data.commit && element('span', { class: 'muted path' }, ` ${data.commit.slice(0, 7)}`),
);
fill(document.body, element('header', {}, title, navigation, themeSwitch), main);
setTheme(systemTheme.matches);
