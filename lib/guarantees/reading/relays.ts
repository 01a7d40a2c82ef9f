import type { GuardedPart } from '../part.ts';
import type { Inquiry } from './inquiry.ts';
import { namesOf, roleOf } from './part-names.ts';

// A helper that moves to another file brings imports and exports with it. One by name between test files is no part at all.

/** The new parts that only hand a helper back to the file that it left, as the default export of its new one. */
export function relaysAmong({ old, latest, newMeaning }: Inquiry, come: readonly GuardedPart[]): GuardedPart[] {
  return come.flatMap((part) => {
    const [[name = ''], [target]] = [namesOf(part), part.targets ?? []];
    const declaresIt = (each: GuardedPart): boolean => roleOf(each) === 'declaration' && namesOf(each).includes(name);
    if (roleOf(part) !== 'import' || !target || !/^(\*|default)$/.test(target.name)) return [];
    const there = latest.parts.filter(({ file }) => file === target.to);
    const helper = there.find((each) => declaresIt(each) && !come.includes(each));
    const [exported, another] = there.filter((each) => each.node?.unit?.exports?.length);
    if (!helper || !exported || another || !namesOf(exported).includes('default')) return [];
    const value = newMeaning(exported.node)?.parts[1];
    const isHelper = exported === helper || (value?.kind === 'name' && value.label === name);
    return isHelper && old.parts.some((each) => each.file === part.file && declaresIt(each)) ? [part, exported] : [];
  });
}
