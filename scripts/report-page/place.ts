import { remember, state } from './address.ts';

const REST_MILLISECONDS = 150;
const SLACK_PIXELS = 8;
let timer: number | undefined;

const places = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('[data-place]')];

function hasReachedTop(item: HTMLElement): boolean {
  const margin = Number.parseFloat(getComputedStyle(item).scrollMarginTop) || 0;
  return item.getBoundingClientRect().top - margin <= SLACK_PIXELS;
}

/** The address names the item at the top of the window, which suits any screen. This window also keeps the offset. */
function notePlace(): void {
  clearTimeout(timer);
  const top = places().findLast((item) => item.checkVisibility() && hasReachedTop(item));
  const place = top?.dataset.place;
  remember((current) => (place ? current.set('at', place) : current.delete('at')));
  history.replaceState({ scrollY, width: innerWidth }, '');
}

export function returnToPlace(): void {
  clearTimeout(timer);
  const at = state().get('at');
  const item = places().find(({ dataset }) => dataset.place === at);
  if (item && history.state?.width !== innerWidth) item.scrollIntoView();
  else scrollTo(0, history.state?.scrollY ?? 0);
}

export function followPlace(): void {
  history.scrollRestoration = 'manual';
  addEventListener('scroll', () => {
    clearTimeout(timer);
    timer = setTimeout(notePlace, REST_MILLISECONDS);
  });
  addEventListener('click', notePlace, { capture: true });
}
