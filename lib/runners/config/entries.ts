import type { KeyPath, Located } from '../../../schemas/parsed.ts';

// A config is read, never run: of each setting only the texts that it spells out are known.

/** One key of a config file with its value, or one flag of a command. */
export interface Entry {
  /** What it stands in: the nearest key in code, and the dotted keys in data. '' at the top. */
  readonly section: string;
  readonly name: string;
  readonly values: readonly string[];
  readonly line: number;
  /** The values that are regular expressions by their syntax. */
  readonly regexes?: readonly string[] | undefined;
  /** Part of its value is computed. */
  readonly isPartial?: boolean | undefined;
  /** Which of the file's `projects` it belongs to. */
  readonly project?: number | undefined;
}

/** The name of the entry that stands for an item of `projects`, with the folder that it names if it is a text. */
export const PROJECT = 'projects[]';

export type IsWanted = (name: string, section: string) => boolean;

/** No runner has a setting that lies deeper. */
const MAX_DEPTH = 8;

function textsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return depth < MAX_DEPTH ? Object.values(value ?? {}).flatMap((item) => textsIn(item, depth + 1)) : [];
}

/** The entries of TOML, YAML, JSON or INI. A key that is switched off is none. */
export function dataEntries({ data, lineOf }: Located, isWanted: IsWanted): Entry[] {
  let projects = 0;
  function below(table: unknown, above: KeyPath, section: string, project?: number): Entry[] {
    if (typeof table !== 'object' || above.length > MAX_DEPTH) return [];
    return Object.entries(table ?? {}).flatMap(([name, value]): Entry[] => {
      const path = [...above, name];
      if (name === 'projects' && Array.isArray(value))
        return value.flatMap((item, index) => [
          {
            section,
            name: PROJECT,
            values: typeof item === 'string' ? [item] : [],
            line: lineOf(path),
            project: ++projects,
          },
          ...below(item, [...path, index], name, projects),
        ]);
      const inner = below(value, path, section ? `${section}.${name}` : name, project);
      if (value === false || !isWanted(name, section)) return inner;
      return [{ section, name, values: textsIn(value), line: lineOf(path), project }, ...inner];
    });
  }
  return below(data, [], '');
}
