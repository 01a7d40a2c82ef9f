import type { Locked } from '../../../../schemas/lockfiles/lockfile.ts';
import { append, sortedUnique } from '../../../base/collections.ts';
import { trail, walk } from '../../../base/walk.ts';

/** How a package comes into a project. */
interface Route {
  /** The shortest way to it, from the project where the lockfile says what that needs. */
  readonly chain: readonly Locked[];
  /** The names under which the project's code would import it. */
  readonly names: readonly string[];
  /** The same, for the packages that bring it in. */
  readonly carriers: readonly string[];
}

/** Gives the route to a release, which a lockfile may list in several places. */
export function routeFinder(packages: readonly Locked[]): (copies: readonly Locked[]) => Route {
  const byKey = new Map(packages.map((each) => [each.key, each]));
  const dependents = new Map<string, Locked[]>();
  const askedFor = new Map<string, string[]>();
  for (const each of packages) {
    for (const [name, key] of each.needs) {
      if (each.origin === 'own') append(askedFor, key, name);
      else append(dependents, key, each);
    }
  }
  const needed = (each: Locked): Locked[] => each.needs.flatMap(([, key]) => byKey.get(key) ?? []);
  const fromProject = walk(
    packages.filter(({ origin }) => origin === 'own'),
    needed,
  );
  // Some lockfiles leave the project out. Then whatever nothing else needs is at the top.
  const fromTop = walk(
    packages.filter(({ key }) => !dependents.has(key)),
    needed,
  );
  const taken = new Set([...askedFor.values()].flat());

  /** Code can import a package that it never asked for, unless it asked for another version under that name. */
  const namesOf = ({ key, name }: Locked): string[] => askedFor.get(key) ?? (taken.has(name) ? [] : [name]);

  return (copies) => {
    const reached = copies.some((copy) => fromProject.has(copy)) ? fromProject : fromTop;
    const depth = (copy: Locked): number => reached.get(copy)?.depth ?? packages.length;
    const above = [...walk(copies, ({ key }) => dependents.get(key) ?? []).keys()].slice(copies.length);
    return {
      chain: trail(
        reached,
        copies.reduce((best, copy) => (depth(copy) < depth(best) ? copy : best)),
      ),
      names: sortedUnique(copies.flatMap(namesOf)),
      carriers: sortedUnique(above.flatMap(namesOf)),
    };
  };
}
