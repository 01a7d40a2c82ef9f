import { remember, route, state } from './address.ts';
import { narrowScreen } from './diff-view.ts';
import { type Child, element, fill } from './dom.ts';
import { graph } from './graph.ts';
import { data } from './model.ts';
import { findings, overview, unread } from './overview.ts';
import { followPlace, returnToPlace } from './place.ts';
import { review, testsToReview } from './review.ts';
import { strength } from './strength.ts';
import { trace } from './trace.ts';

const { change } = data;

/** The page opens on the first. */
const VIEWS: Readonly<Record<string, readonly [label: string, render: (first: string, second: string) => Child]>> = {
  ...(change && { review: [`Review (${testsToReview(change)})`, () => review(change)] }),
  overview: ['Overview', overview],
  trace: ['Trace', trace],
  strength: ['Strength', strength],
  graph: ['Graph', graph],
  findings: [`Findings (${data.findings.length})`, findings],
  unread: [`Not read (${data.notes.length})`, unread],
};

const navigation = element('nav', { 'aria-label': 'Views' });
const main = element('main', { tabindex: '-1' });
const themeSwitch = element('button', { type: 'button' }, 'Light / dark');
const systemTheme = matchMedia('(prefers-color-scheme: dark)');
/** A reader's choice follows them from one address to the next. */
let chosenTheme: string | undefined;

function applyTheme(): void {
  const theme = chosenTheme ?? ['light', 'dark'].find((each) => each === state().get('theme'));
  chosenTheme = theme;
  if (theme) remember((current) => current.set('theme', theme));
  document.documentElement.dataset.theme = theme ?? (systemTheme.matches ? 'dark' : 'light');
}

function render(): void {
  applyTheme();
  const [asked = '', first = '', second = ''] = route();
  const name = Object.hasOwn(VIEWS, asked) ? asked : (Object.keys(VIEWS)[0] as string);
  fill(
    navigation,
    Object.entries(VIEWS).map(([key, [label]]) =>
      element('a', { href: `#${key}`, ...(key === name && { 'aria-current': 'page' }) }, label),
    ),
  );
  fill(main, VIEWS[name]?.[1](first, second));
  // After the graph is drawn, which may change the page's height.
  queueMicrotask(returnToPlace);
}

for (const query of [systemTheme, narrowScreen]) query.addEventListener('change', render);
themeSwitch.addEventListener('click', () => {
  chosenTheme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
  render();
});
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
followPlace();
render();
