import { fitsTitle, parseLocator } from '../../languages/locator.ts';
import type { Surveyed } from './survey.ts';

const GAP = /\$\{[^}]*\}/;

export const locatorsOf = ({ locator, members }: Surveyed): readonly string[] => members ?? [locator];

/** The tests that a helper registers under one computed title, as one test, which notices what any of them does. */
export function registeredAs(
  locator: string,
  tests: readonly Surveyed[],
  mark: string | undefined,
): Surveyed | undefined {
  if (!GAP.test(locator)) return undefined;
  const written = (parseLocator(locator).fragment ?? '').split(' > ');
  const fits = (name: string): boolean => {
    const titles = name.split('\0');
    const fitsAt = (title: string, at: number): boolean =>
      fitsTitle({ title, titleParts: GAP.test(title) ? title.split(GAP) : undefined }, titles[at] as string);
    return titles.length === written.length && written.every(fitsAt);
  };
  const all = tests.filter(({ endLine, names }) => endLine === undefined && names.some(fits));
  const usable = all.filter(({ doubt }) => !doubt);
  const lead = all.find(({ isRed }) => isRed) ?? usable[0] ?? all[0];
  return lead && { ...lead, locator, line: undefined, mark, members: usable.map((each) => each.locator) };
}

/** The tests into which one was split, as one test. */
export function joinedAs(first: Surveyed, others: readonly Surveyed[]): Surveyed {
  const all = [first, ...others];
  if (others.length === 0) return first;
  return {
    ...first,
    mark: undefined,
    members: all.map(({ locator }) => locator),
    checks: all.reduce((sum, { checks }) => sum + checks, 0),
    idleChecks: all.reduce((sum, { idleChecks }) => sum + idleChecks, 0),
    places: all.flatMap(({ places }) => places),
  };
}
