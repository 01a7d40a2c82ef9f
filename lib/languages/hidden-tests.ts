import type { Outline, Unit } from '../syntax/outline.ts';
import { testsNamed } from './languages.ts';

/**
 * Whether a file may have tests that its outline does not list: it calls a function that could register some, or a class
 * inherits them. Only the runner can then say that a locator names no test.
 */
export function mayHideTests({ units, language }: Outline): boolean {
  const isRegistrar = ({ role, registers }: Unit): boolean => role === 'import' || registers === 'tests';
  const registrars = new Set(units.filter(isRegistrar).flatMap(({ declares = [] }) => declares));
  const { inheritsTests } = testsNamed(language);
  return units.some((unit) =>
    unit.role === 'suite'
      ? inheritsTests?.(unit)
      : unit.role === 'effect' && !unit.declares && unit.calls?.some((name) => registrars.has(name)),
  );
}
