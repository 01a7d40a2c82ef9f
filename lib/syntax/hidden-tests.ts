import type { Outline, Unit } from './outline.ts';

const PLAIN_BASE = /^(object|(unittest\.)?\w*TestCase)$/;

/**
 * Whether a file may have tests that its outline does not list: it calls a function that could register some, or a class
 * inherits them. Only the runner can then say that a locator names no test.
 */
export function mayHideTests({ units }: Outline): boolean {
  const isRegistrar = ({ role, registers }: Unit): boolean => role === 'import' || registers === 'tests';
  const registrars = new Set(units.filter(isRegistrar).flatMap(({ declares = [] }) => declares));
  return units.some(
    ({ role, declares, calls = [], bases = [] }) =>
      (role === 'effect' && !declares && calls.some((name) => registrars.has(name))) ||
      (role === 'suite' && bases.some((base) => !PLAIN_BASE.test(base))),
  );
}
