import { perObject } from '../../base/collections.ts';
import type { FunctionTable } from '../../syntax/functions.ts';

/** A function by where it stands among the others, which outlasts most edits to its file, as its id does not. */
export interface Place {
  readonly id: string;
  readonly key: string;
  /** Its own name, or that of the nearest function around it that has one. Empty if none has. */
  readonly name: string;
  readonly lines: readonly [first: number, last: number];
}

/** In the order of the table, so a function comes before those inside it. */
export const placesOf = perObject(({ functions }: FunctionTable): Place[] => {
  const [byId, taken] = [new Map<string, Place>(), new Map<string, number>()];
  return functions.map(({ id, name, isNamed, within, lines }) => {
    const around = byId.get(within ?? '');
    const path = `${around?.key ?? ''}/${isNamed ? name : ''}`;
    taken.set(path, (taken.get(path) ?? 0) + 1);
    const place = { id, key: `${path}#${taken.get(path)}`, name: isNamed ? name : (around?.name ?? ''), lines };
    byId.set(id, place);
    return place;
  });
});
