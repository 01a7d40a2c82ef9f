import { nameOf } from '../../../base/paths.ts';
import type { Project } from '../../../repo/project.ts';
import { SETTINGS_FILE } from '../../../repo/settings.ts';
import { SCRIPTS } from '../../config/read.ts';
import type { Manifest, Runner } from '../../runner.ts';
import { RUNNERS } from '../../runners.ts';
import { commandsIn } from '../shell-words.ts';
import { bySections } from './sections.ts';

type Data = Record<string, unknown>;

const NAMES = RUNNERS.map(({ name }) => name).join('|');
const HARNESS_KEY = new RegExp(`^(${NAMES}|test|runners)$`);
const HARNESS_SECTION = new RegExp(
  String.raw`^(\s*\[+\s*(tool\s*[.:]\s*)?["']?(${NAMES})\b|(\s*\[tool\]|(?!\s*\[))[^]*^\s*(tool\.)?(${NAMES})\s*[.=])`,
  'my',
);

const startsRunner = (script: unknown): string[][] =>
  RUNNERS.flatMap(({ command }) => commandsIn(String(script), command));

function splitData(data: Data): [product: Data, harness: Data] {
  const [product, harness]: [Data, Data] = [{}, {}];
  for (const [key, value] of Object.entries(data)) {
    if (!SCRIPTS.includes(key)) (HARNESS_KEY.test(key) ? harness : product)[key] = value;
    else
      for (const [name, script] of Object.entries(value ?? {})) {
        const side = /^(pre|post)?test/.test(name) || startsRunner(script).length > 0 ? harness : product;
        side[key] = { ...(side[key] as Data), [name]: script };
      }
  }
  return [product, harness];
}

async function byKeys(project: Project): Promise<Manifest> {
  const parse = await (await project.schemas['config-file']()).readerFor('.json');
  const split = (text: string): [Data, Data] | undefined => {
    const read = parse(text || '{}');
    return read.ok ? splitData((read.value.data ?? {}) as Data) : undefined;
  };
  const spell = (data: unknown): string => JSON.stringify(data, null, 2);
  return {
    halvesOf(text) {
      const [product, harness = {}] = split(text) ?? [text];
      return { product: spell(product), tests: spell(harness) };
    },
    // The other steps of a test script build or serve the product.
    namingIn: (text) =>
      spell(
        Object.entries(split(text)?.[1] ?? {}).map(([key, value]) =>
          SCRIPTS.includes(key) ? Object.values(value as Data).flatMap(startsRunner) : value,
        ),
      ),
    join(productText, harnessText) {
      const [[product] = [], [, harness = {}] = []] = [split(productText), split(harnessText)];
      if (!product) return productText;
      const scripts = SCRIPTS.filter((key) => key in harness).map((key) => [
        key,
        { ...(product[key] as Data), ...(harness[key] as Data) },
      ]);
      return spell({ ...product, ...harness, ...Object.fromEntries(scripts) });
    },
  };
}

export type ManifestKind = NonNullable<Runner['buildFiles']> & { readonly name: string };

const DATA: ManifestKind = { name: 'data', names: /^(package\.json|deno\.jsonc?)$/, load: byKeys };

/** The files that several runners share, and then those of each build tool. */
const KINDS: readonly ManifestKind[] = [
  DATA,
  { name: 'sections', names: /^(pyproject\.toml|setup\.cfg|tox\.ini)$/, load: async () => bySections(HARNESS_SECTION) },
  ...RUNNERS.flatMap(({ name, buildFiles }) => (buildFiles ? { name, ...buildFiles } : [])),
];
const ANY_NAME = new RegExp(KINDS.map(({ names }) => names.source).join('|'));

/** A file that is partly the product's and partly the harness's. */
export const isManifest = (path: string): boolean => path === SETTINGS_FILE || ANY_NAME.test(nameOf(path));

/** For a path that `isManifest`. */
export const manifestKindOf = (path: string): ManifestKind =>
  KINDS.find(({ names }) => names.test(nameOf(path))) ?? DATA;
