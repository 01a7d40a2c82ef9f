import type { Unit } from './outline.ts';

/** Whether a test checks types and nothing else, so that running it proves nothing. */
export function checksOnlyTypes({ body }: Pick<Unit, 'body'>): boolean {
  return !!body?.checks.length && body.checks.every(({ isStatic }) => isStatic);
}
