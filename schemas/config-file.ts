import { type Located, lineAt, type Parsed } from './parsed.ts';

/** For a parser that keeps no positions: the line at which the keys of a path have turned up in their order. */
function located(text: string, data: unknown): Parsed<Located> {
  const after = (from: number, key: PropertyKey): number =>
    typeof key === 'string' ? Math.max(from, text.indexOf(key, from)) : from;
  return { ok: true, value: { data, lineOf: (path) => lineAt(text, path.reduce(after, 0)) } };
}

/** The reader for another tool's config, by the extension of its file. Only that format's parser is loaded. */
export async function readerFor(extension: string): Promise<(text: string) => Parsed<Located>> {
  if (/^\.ya?ml$/.test(extension)) {
    const { readYaml } = await import('./yaml.ts');
    return (text) => readYaml(text);
  }
  if (extension === '.toml') {
    const { readToml } = await import('./toml.ts');
    return (text) => {
      const read = readToml(text);
      return read.ok ? located(text, read.value.data) : read;
    };
  }
  if (!/^\.jsonc?$/.test(extension)) return (await import('./ini.ts')).readIni;
  const { readJson } = await import('./json.ts');
  return (text) => {
    const read = readJson(text);
    try {
      // npm and the runners let the last of a repeated key win.
      return read.ok ? read : located(text, JSON.parse(text));
    } catch {
      return read;
    }
  };
}
