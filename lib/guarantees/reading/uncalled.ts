import { UNCHANGED } from './edit.ts';
import { type Inquiry, isOpen } from './inquiry.ts';
import { namedBy, namesOf } from './part-names.ts';

/** A class that a test uses may gain or lose members which no old step calls, along with what only those name. */
export function judgeUncalled(inquiry: Inquiry): void {
  const { old, latest, added, removed, reader, explained, oldNames } = inquiry;
  if (!reader?.isUncalled) return;
  for (const [parts, side] of [
    [added, 'current'],
    [removed, 'old'],
  ] as const) {
    const open = parts.filter((part) => isOpen(inquiry, part));
    const uncalled = open.filter(({ node }) => {
      const users = old.parts.flatMap((user) => (user.node === node ? [] : (user.node?.unit ?? [])));
      return node?.unit && reader.isUncalled?.(node.unit, users, side === 'current');
    });
    const others = (side === 'current' ? old : latest).parts.filter((part) => !uncalled.includes(part));
    const isOwn = (part: (typeof open)[number]): boolean =>
      side === 'current' ? !namesOf(part).some((name) => oldNames.has(name)) : namedBy(others, [part]).size === 0;
    for (const part of new Set([...uncalled, ...namedBy(uncalled, open.filter(isOwn))]))
      explained.push({ ...UNCHANGED, [side]: part });
  }
}
