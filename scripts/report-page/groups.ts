import { groupBy } from '../../lib/base/collections.ts';
import { pathOf } from './model.ts';

/** Files drawn as one node: those under `folder`, or a single file. */
export interface Group {
  readonly folder: string;
  readonly files: readonly number[];
  /** Holds only files that lie directly in its folder, and too many to draw. */
  readonly loose?: boolean;
}

function split({ folder, files }: Group, room: number): Group[] {
  const children = groupBy(files, (file) => {
    const slash = pathOf(file).indexOf('/', folder.length + 1);
    return slash === -1 ? folder : pathOf(file).slice(0, slash);
  });
  const own = children.get(folder) ?? [];
  const folders = [...children]
    .filter(([name]) => name !== folder)
    .map(([name, members]) => ({ folder: name, files: members }));
  const fits = own.length === 0 || folders.length + own.length <= room;
  const rest = fits ? own.map((file) => ({ folder, files: [file] })) : [{ folder, files: own, loose: true }];
  return [...folders, ...rest];
}

/** Opens folders, the largest first, for as long as the result stays small enough to read. */
export function groupFiles(files: readonly number[], most: number): Group[] {
  const done: Group[] = [];
  const open: Group[] = files.length > 0 ? [{ folder: '', files }] : [];
  while (open.length > 0) {
    const largest = open.sort((a, b) => a.files.length - b.files.length).pop() as Group;
    const others = done.length + open.length;
    const parts = largest.files.length > 1 && !largest.loose ? split(largest, most - others) : [];
    // A folder that holds nearly everything is opened whatever that takes.
    const fits = others + parts.length <= most || largest.files.length > files.length * 0.6;
    if (parts.length > 0 && fits) open.push(...parts);
    else done.push(largest);
  }
  return done.sort((a, b) => b.files.length - a.files.length);
}
