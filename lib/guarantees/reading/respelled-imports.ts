import { memoize } from '../../base/collections.ts';
import { type Meaning, meaning, rewritten } from '../../syntax/meaning.ts';
import type { GuardedPart, Node } from '../part.ts';
import type { TestCode } from '../test-code.ts';
import { UNCHANGED } from './edit.ts';
import type { Explained, Versions } from './inquiry.ts';
import type { MeaningOf } from './meanings.ts';
import { namesOf, roleOf, usesOf } from './part-names.ts';

/** One name that a file takes from a module. `taken` is absent where it stands for the whole module. */
interface Import {
  readonly from: string;
  readonly alias: string;
  readonly taken: string | undefined;
}

const namesIn = (file: string, parts: readonly GuardedPart[]): Set<string | undefined> =>
  new Set(parts.flatMap((part) => (part.file === file ? usesOf(part) : [])).map((use) => use.split('.')[0]));

/** The imports of a file that some parts in it name. */
function importsOf(code: TestCode, file: string, parts: readonly GuardedPart[]): Import[] {
  const named = namesIn(file, parts);
  return (code.outline(file)?.units ?? []).flatMap(({ role, declares: [alias] = [], modules: [reference] = [] }) => {
    if (role !== 'import' || !alias || !reference || !named.has(alias)) return [];
    // The default of a package holds what the package exports. That of a project's own module need not.
    const { specifier, name } = reference;
    const isWhole = name === '*' || (name === 'default' && code.resolve(file, reference).to.startsWith('external:'));
    return { from: specifier, alias, taken: isWhole ? undefined : name };
  });
}

const isName = (part: Meaning | undefined, alias: string): boolean =>
  part?.kind === 'name' && !part.binding && part.label === alias;

function respelled(part: Meaning, old: Import, current: Import): Meaning | undefined {
  if (old.taken && !current.taken && isName(part, old.alias))
    return meaning('member', old.taken, [meaning('name', current.alias)]);
  const isMember = part.kind === 'member' && part.label === current.taken && isName(part.parts[0], old.alias);
  return isMember && !old.taken ? meaning('name', current.alias) : undefined;
}

export interface Respelling {
  /** The old meanings with `path.join` as `join`, or the reverse, where the change imports it that way. */
  readonly oldMeaning: MeaningOf;
  /** The imports that came and went for that. */
  readonly explained: Explained[];
}

/** Where one version has both imports, something may spy on the module, which a name that was taken from it escapes. */
export function respellImports({ sides, old, latest, removed, added }: Versions, asWritten: MeaningOf): Respelling {
  const swapsIn = memoize((file: string) => {
    const [before, standing] = [importsOf(sides.before, file, old.parts), importsOf(sides.after, file, latest.parts)];
    const isKnown = (is: Import): boolean =>
      before.some((was) => was.alias === is.alias && was.from === is.from && was.taken === is.taken);
    // A name that the old test had must not come to mean something else.
    const heirs = standing.filter((is) => (!!is.taken && isKnown(is)) || !namesIn(file, old.parts).has(is.alias));
    return before
      .filter((was) => !standing.some(({ alias }) => alias === was.alias))
      .flatMap((was) => heirs.flatMap((is) => (is.from === was.from && !is.taken !== !was.taken ? { was, is } : [])));
  });
  const isSwapped = (side: 'was' | 'is') => (part: GuardedPart) =>
    roleOf(part) === 'import' && swapsIn(part.file).some((swap) => namesOf(part).includes(swap[side].alias));
  return {
    oldMeaning: memoize((node: Node | undefined) => {
      const [whole, swaps] = [asWritten(node), node ? swapsIn(node.file) : []];
      const swap = (part: Meaning): Meaning =>
        swaps.map(({ was, is }) => respelled(part, was, is)).find(Boolean) ?? part;
      return whole && swaps.length > 0 ? rewritten(whole, swap) : whole;
    }),
    explained: [
      ...removed.filter(isSwapped('was')).map((part) => ({ ...UNCHANGED, old: part })),
      ...added.filter(isSwapped('is')).map((part) => ({ ...UNCHANGED, current: part })),
    ],
  };
}
