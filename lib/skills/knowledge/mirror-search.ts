import type { MirrorRecord } from '../../../schemas/knowledge-mirror.ts';
import { append } from '../../base/collections.ts';
import { bareNameOf, cleanPath, nameOf } from '../../base/paths.ts';
import type { Selected } from './query.ts';
import type { SearchIndex } from './search-index.ts';

const partsOf = (name: string): string[] => name.split(/(?<=[a-z0-9])(?=[A-Z])|[^\p{L}\p{N}]+/u);

/** Its path, its folders, and the names of the file and its symbols, whole and word by word. */
export function wordsFinding({ source_file: path, symbols }: MirrorRecord): Set<string> {
  const names = [bareNameOf(path), ...symbols];
  const parts = [...path.split('/'), ...names.flatMap(partsOf)].filter((part) => part.length > 2);
  return new Set([path, nameOf(path), ...names, ...parts].map((word) => word.toLowerCase()));
}

/** The mirrors that some words find, those with the rarest words first, and which of the words found any. */
export function findMirrors(index: SearchIndex, words: readonly string[], role: string) {
  const { query_roles: roles, loadout } = index.config;
  const mirrored = new Map(index.mirrored);
  const foundBy = (word: string): number[] => mirrored.get(cleanPath(word).toLowerCase()) ?? [];
  const matches = new Map<number, string[]>();
  for (const word of new Set(words)) for (const node of foundBy(word)) append(matches, node, word);
  const scoreOf = (some: readonly string[]): number => some.reduce((sum, word) => sum + 1 / foundBy(word).length, 0);
  const mirrors = [...matches]
    .filter(([node]) => index.loadable[node] && !roles[role]?.exclude_domains.includes(index.domains[node] as string))
    .sort(([a, ofA], [b, ofB]) => scoreOf(ofB) - scoreOf(ofA) || a - b)
    .slice(0, loadout.max_nodes_per_loadout)
    .map(
      ([node, some]): Selected => ({
        node: index.nodeAt(node),
        kind: 'advisory',
        reasons: [`named ${some.join(', ')}`],
      }),
    );
  return { mirrors, known: new Set([...matches.values()].flat()) };
}
