import { walk } from '../../base/walk.ts';
import type { GuardedPart } from '../part.ts';

export const roleOf = (part: GuardedPart): string | undefined => part.node?.unit?.role;
export const namesOf = ({ node }: GuardedPart): readonly string[] => [
  ...(node?.unit?.declares ?? []),
  ...(node?.unit?.exports ?? []),
  ...(node?.unit?.fixture ? [node.unit.fixture] : []),
];
export const usesOf = ({ node }: GuardedPart): readonly string[] => [
  ...(node?.unit?.uses ?? []),
  ...(node?.unit?.requests ?? []),
];
export const wordsOf = (part: GuardedPart): string[] => usesOf(part).flatMap((use) => use.split('.'));
export const declares = (parts: readonly GuardedPart[], name: string): boolean =>
  parts.some((part) => namesOf(part).includes(name));

/** Those of some loose parts that other parts name, however indirectly. A step that acts on one of them goes with it. */
export function namedBy(
  users: readonly GuardedPart[],
  loose: readonly GuardedPart[],
  wordsIn = wordsOf,
): Set<GuardedPart> {
  const serves = (user: GuardedPart) => {
    const words = new Set(wordsIn(user));
    return loose.filter((part) => {
      const { amends, fileWide, stepPatterns } = part.node?.unit ?? {};
      if (amends !== undefined)
        return !fileWide && loose.includes(user) && roleOf(user) !== 'import' && namesOf(user).includes(amends);
      if (stepPatterns) return !!user.node?.unit?.steps;
      return (
        roleOf(part) !== 'effect' &&
        roleOf(part) !== 'test' &&
        namesOf(part).some(
          (name) => words.has(name.split('.')[0] as string) || words.has(name.split('.').at(-1) as string),
        )
      );
    });
  };
  return new Set([...walk(users, serves).keys()].filter((part) => loose.includes(part)));
}

/** Whether the runner calls it around a test. */
export const isHook = (part: GuardedPart): boolean => roleOf(part) === 'effect' || !!part.node?.unit?.fixture;
