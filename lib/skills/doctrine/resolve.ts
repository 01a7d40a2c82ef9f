import { sortedUnique } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { sample } from '../../base/output/words.ts';
import { nameOf } from '../../base/paths.ts';
import { walk } from '../../base/walk.ts';
import type { Doctrine } from './load.ts';
import { along, type DoctrineGraph, idOf, urnsOfKind } from './model.ts';

export const DEFAULT_DEPTH = 2;

export interface Question {
  readonly action: string;
  readonly profile?: string | undefined;
  readonly depth: number;
}

/** The edge that brought an artifact in. A profile is there because it was asked for. */
export interface Reach {
  readonly relation: 'scope' | 'requires' | 'suggests' | 'profile';
  readonly via: string;
}

export interface Resolution {
  /** In order of URN. */
  readonly artifacts: ReadonlyMap<string, Reach>;
  readonly glossaryScopes: readonly string[];
}

/**
 * The action's scope, all that this requires, and what it suggests within `depth` hops. The two walks do not mix,
 * so a suggestion never drags in requirements. A profile and those that it specializes count as part of the scope.
 */
export function resolveContext(graph: DoctrineGraph, { action, profile, depth }: Question): Resolution {
  const found = new Map<string, Reach>();
  for (const urn of along(graph, 'scope')(action))
    if (urn !== action) found.set(urn, { relation: 'scope', via: action });
  for (const urn of walk(profile ? [profile] : [], along(graph, 'specializes_from')).keys())
    found.set(urn, { relation: 'profile', via: profile as string });
  const scope = [...found.keys()];
  for (const [relation, hops] of [
    ['requires', undefined],
    ['suggests', depth],
  ] as const) {
    for (const [urn, { via }] of walk(scope, along(graph, relation), hops))
      if (via && !found.has(urn)) found.set(urn, { relation, via });
  }
  const urns = [...found.keys()].sort();
  return {
    artifacts: new Map(urns.map((urn) => [urn, found.get(urn) as Reach])),
    glossaryScopes: sortedUnique(urns.flatMap(along(graph, 'vocabulary'))).filter((urn) => !found.has(urn)),
  };
}

/** The URN of an action typed as `review`, `software-dev/review` or in full. */
export function findAction({ graph, mission }: Pick<Doctrine, 'graph' | 'mission'>, typed: string): string {
  const wanted = typed
    .trim()
    .toLowerCase()
    .replace(/^action:/, '');
  const actions = urnsOfKind(graph, 'action').map(idOf);
  const matches = actions.filter((id) => [id, nameOf(id)].some((name) => name.toLowerCase() === wanted));
  const chosen = matches.length === 1 ? matches[0] : matches.find((id) => id.startsWith(`${mission}/`));
  if (chosen) return `action:${chosen}`;
  if (matches.length > 1) throw new TrothError(`several missions have that action; name one of: ${matches.join(', ')}`);
  const guess = didYouMean(wanted, [...actions.map(nameOf), ...actions]);
  throw new TrothError(`unknown action "${typed}"${guess}; the doctrine has: ${sample(actions, 30) || 'none'}`);
}

export function findProfile(graph: DoctrineGraph, typed: string): string {
  const wanted = typed
    .trim()
    .toLowerCase()
    .replace(/^agent_profile:/, '');
  const profiles = urnsOfKind(graph, 'agent_profile').map(idOf);
  const chosen = profiles.find((id) => id.toLowerCase() === wanted);
  if (chosen) return `agent_profile:${chosen}`;
  const known = sample(profiles, 30) || 'none';
  throw new TrothError(`unknown profile "${typed}"${didYouMean(wanted, profiles)}; the doctrine has: ${known}`);
}
