import { extensionOf, nameOf } from '../../../base/paths.ts';
import type { Project } from '../../../repo/project.ts';
import { SETTINGS_FILE } from '../../../repo/settings.ts';
import { SCRIPTS } from '../../config/read.ts';
import { RUNNERS } from '../../runners.ts';
import { commandsIn } from '../shell-words.ts';

type Data = Record<string, unknown>;

const SHARED = RUNNERS.flatMap(({ sharedManifest }) => sharedManifest ?? []);
const BUILDS = RUNNERS.flatMap(({ buildFiles }) => buildFiles ?? []);

/** A file that is partly the product's and partly the harness's. */
export const isManifest = (path: string): boolean =>
  path === SETTINGS_FILE ||
  SHARED.some(({ name }) => name === nameOf(path)) ||
  BUILDS.some(({ names }) => names.test(nameOf(path))) ||
  /^(package\.json|deno\.jsonc?|pyproject\.toml|setup\.cfg|tox\.ini)$/.test(nameOf(path));

const NAMES = RUNNERS.map(({ name }) => name).join('|');
const HARNESS_KEY = new RegExp(`^(${NAMES}|test|runners)$`);
const HARNESS_SECTION = new RegExp(
  String.raw`^(\s*\[+\s*(tool\s*[.:]\s*)?["']?(${NAMES})\b|(\s*\[tool\]|(?!\s*\[))[^]*^\s*(tool\.)?(${NAMES})\s*[.=])`,
  'my',
);

export interface ManifestParts {
  /** Each is a text that differs just when that part does. */
  readonly product: string;
  readonly harness: string;
  /** What of the harness part may name its files. */
  readonly naming: string;
}

export interface Manifests {
  partsOf(text: string, extension: string): ManifestParts;
  /** One version's product part with another's harness part. */
  join(path: string, product: string, harness: string): string;
}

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

function splitSections(text: string): [product: string, harness: string] {
  const sections = text.replaceAll('\r\n', '\n').split(/^(?=\[[^\n,]*\]\s*(?:#.*)?$)/m);
  const isHarness = (section: string): boolean =>
    section.search(HARNESS_SECTION) === 0 || SHARED.some(({ sections }) => sections.test(section));
  const joined = (some: readonly string[]): string => some.map((each) => `${each.trimEnd()}\n`).join('');
  return [joined(sections.filter((each) => !isHarness(each))), joined(sections.filter(isHarness))];
}

export async function openManifests(project: Project): Promise<Manifests> {
  const parse = await (await project.schemas['config-file']()).readerFor('.json');
  const split = (text: string): [Data, Data] | undefined => {
    const read = parse(text || '{}');
    return read.ok ? splitData((read.value.data ?? {}) as Data) : undefined;
  };
  const builds = await Promise.all(
    BUILDS.map(async ({ extensions, load }) => ({ extensions, files: await load(project) })),
  );
  // A cache knows a file by its text and its extension alone.
  const buildWith = (extension: string) => builds.find(({ extensions }) => extensions.includes(extension))?.files;
  const isData = (extension: string): boolean => extension.startsWith('.json');
  const spell = (data: unknown): string => JSON.stringify(data, null, 2);
  return {
    partsOf(text, extension) {
      const build = buildWith(extension);
      if (build) return { ...build.split(text), naming: '' };
      if (!isData(extension)) {
        const [product, harness] = splitSections(text);
        return { product, harness, naming: harness };
      }
      const [product, harness = {}] = split(text) ?? [text];
      // The other steps of a test script build or serve the product.
      const naming = Object.entries(harness).map(([key, value]) =>
        SCRIPTS.includes(key) ? Object.values(value as Data).flatMap(startsRunner) : value,
      );
      return { product: spell(product), harness: spell(harness), naming: spell(naming) };
    },
    join(path, productText, harnessText) {
      const build = buildWith(extensionOf(path));
      if (build) return build.join(productText, harnessText);
      if (!isData(extensionOf(path))) {
        const [product, harness] = [splitSections(productText)[0], splitSections(harnessText)[1]];
        // Keys that stand before any section must stay there.
        return harness.startsWith('[') ? product + harness : harness + product;
      }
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
