import type { Launcher } from '../launchers.ts';
import { sitesIn } from './sites.ts';

export { claimsIn } from './claims.ts';

export const rulingsOn: Launcher['rulingsOn'] = async (project, change) =>
  sitesIn(project, change.base).length > 0 ? (await import('./rulings.ts')).rulingsOn(project, change) : new Map();
