import type { Behavior } from './specs.ts';

/** The adapter of a behavior that a person checks. It is listed as never run. */
export const MANUAL = 'manual';

export function isRunnable(behavior: Behavior): boolean {
  return behavior.state === 'accepted' && behavior.adapter !== MANUAL;
}
