import type { ImportedName } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import { UNCHANGED } from './edit.ts';
import type { Explained, Inquiry } from './inquiry.ts';
import { declares, namesOf, roleOf, wordsOf } from './part-names.ts';

/** An import may lose what it fell back on. Where it works now, the fallback never ran. */
function lostFallbacks({ sides, latest, removed, added, reader, oldMeaning }: Inquiry): Explained[] {
  return removed.flatMap((old) => {
    const whole = roleOf(old) === 'declaration' ? oldMeaning(old.node) : undefined;
    const [tried = []] = (whole && reader?.triedImports?.(whole)) || [];
    if (tried.length === 0) return [];
    const units = sides.after.outline(old.file)?.units ?? [];
    const stands = ({ alias, specifier, name }: ImportedName): boolean => {
      const [only, other] = units.filter(({ scope, declares }) => scope === -1 && declares?.includes(alias));
      const [from] = only?.role === 'import' && !other ? (only.modules ?? []) : [];
      return from?.specifier === specifier && from.name === name;
    };
    const used = new Set(latest.parts.flatMap(wordsOf));
    const needed = namesOf(old).filter((name) => used.has(name.split('.')[0] as string));
    if (needed.length === 0 || !needed.every((name) => tried.some((each) => each.alias === name && stands(each))))
      return [];
    const isHeir = (part: GuardedPart): boolean =>
      part.file === old.file && roleOf(part) === 'import' && namesOf(part).some((name) => needed.includes(name));
    return [{ ...UNCHANGED, old }, ...added.filter(isHeir).map((current) => ({ ...UNCHANGED, current }))];
  });
}

/** It may gain one only under another name of the same thing. Any other would hide that the first is gone. */
function gainedFallbacks({ removed, added, reader, newMeaning }: Inquiry): Explained[] {
  const spell = ({ alias, specifier, name }: ImportedName): string => `${alias} ${reader?.originOf?.(specifier, name)}`;
  return added.flatMap((current) => {
    const whole = roleOf(current) === 'declaration' ? newMeaning(current.node) : undefined;
    const [tried = [], fallback = []] = (whole && reader?.triedImports?.(whole)) || [];
    const spellings = tried.map(spell);
    if (tried.length === 0 || String(spellings) !== String(fallback.map(spell))) return [];
    const olds = removed.filter(
      (part) => part.file === current.file && tried.some(({ alias }) => declares([part], alias)),
    );
    const isAlike = (part: GuardedPart): boolean => {
      const [[alias = ''], [from] = []] = [namesOf(part), part.node?.unit?.modules];
      return roleOf(part) === 'import' && !!from && spellings.includes(spell({ ...from, alias }));
    };
    return olds.length > 0 && olds.every(isAlike)
      ? [{ ...UNCHANGED, current }, ...olds.map((old) => ({ ...UNCHANGED, old }))]
      : [];
  });
}

export const judgeFallbacks = (inquiry: Inquiry): Explained[] => [
  ...lostFallbacks(inquiry),
  ...gainedFallbacks(inquiry),
];
