import { type Meaning, type MeaningReader, namesIn } from '../../../syntax/meaning.ts';
import type { GuardedPart } from '../../part.ts';
import type { MeaningOf } from '../meanings.ts';
import { namesOf, roleOf, usesOf } from '../part-names.ts';

export interface Version {
  readonly parts: readonly GuardedPart[];
  /** Those that the other version lacks. */
  readonly changed: readonly GuardedPart[];
  readonly meaningOf: MeaningOf;
}

/** One version of a guarantee, beside the other. */
export interface Side extends Version {
  readonly other: Version;
  readonly reader: MeaningReader;
}

const declarersOf = (parts: readonly GuardedPart[], name: string): GuardedPart[] =>
  parts.filter((part) => namesOf(part).includes(name));

/** Equal for the parts that give a name one meaning. */
const homeOf = (part: GuardedPart): string =>
  roleOf(part) === 'import'
    ? (part.targets?.map(({ to, name }) => `${to} ${name}`).join() ?? part.digest)
    : `${part.file} ${part.node?.unit?.scope}`;

/** Whether each name that a declaration uses would mean the same in the place of its user. */
function mayMove(source: GuardedPart, user: GuardedPart, { parts, other, reader }: Side): boolean {
  const isBeside = source.file === user.file;
  return usesOf(source).every((use) => {
    const declarers = declarersOf(isBeside ? parts : [...parts, ...other.parts], use.split('.')[0] as string).filter(
      (part) => !reader.givesOrigins || roleOf(part) !== 'import',
    );
    const isImportedThere = declarers.some((part) => part.file !== user.file && roleOf(part) === 'import');
    return (
      new Set(declarers.map(homeOf)).size <= 1 && (!isImportedThere || declarers.some(({ file }) => file === user.file))
    );
  });
}

/** Finds the value of a name that some code uses, and knows afterwards which declarations it has been written into. */
export function sourceFinder(user: GuardedPart, side: Side, mayOpen: (source: GuardedPart) => boolean) {
  const asked = new Set<GuardedPart>();
  const passesOn = (part: GuardedPart, name: string): boolean =>
    roleOf(part) === 'import' && !!part.targets?.every((target) => target.name === name);
  return {
    find(name: string): Meaning | undefined {
      const [source, namesake] = declarersOf(side.parts, name).filter((part) => !passesOn(part, name));
      if (!source || namesake || roleOf(source) !== 'declaration' || !mayOpen(source)) return undefined;
      if (!asked.has(source) && !mayMove(source, user, side)) return undefined;
      asked.add(source);
      return side.meaningOf(source.node)?.parts[1];
    },
    sourcesOf(written: readonly Meaning[]): GuardedPart[] {
      const names = new Set(written.flatMap(namesIn).flatMap(({ binding, label }) => (binding ? [] : label)));
      return [...asked].filter((source) => !namesOf(source).some((name) => names.has(name)));
    },
  };
}
