import { damage, failed, type Located, type Parsed } from './parsed.ts';

/**
 * Reads INI as Python's configparser does: a line that is indented further than its key continues the value, only whole
 * lines are comments, and every section has the keys of `[DEFAULT]`. Each value is the list of its lines.
 */
export function readIni(text: string): Parsed<Located> {
  const damaged = damage(text);
  if (damaged) return damaged;
  const sections = new Map<string, Map<string, string[]>>();
  const lines = new Map<string, number>();
  let section: string | undefined;
  let open: { indent: number; value: string[] } | undefined;
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const [line, indent] = [raw.trim(), raw.search(/\S/)];
    const refuse = (cause: string): Parsed<never> => failed(index + 1, `this is not valid INI: ${cause}`);
    if (/^($|[#;])/.test(line)) continue;
    if (open && indent > open.indent) {
      open.value.push(line);
      continue;
    }
    const heading = /^\[(.+)\]/.exec(line)?.[1];
    if (heading) {
      if (sections.has(heading) && heading !== 'DEFAULT') return refuse(`the section [${heading}] is repeated`);
      sections.set(heading, sections.get(heading) ?? new Map());
      [section, open] = [heading, undefined];
      continue;
    }
    const [keys, sign] = [sections.get(section ?? ''), line.search(/[=:]/)];
    const key = line.slice(0, sign).trim().toLowerCase();
    if (!keys) return refuse('a key stands before any section');
    if (sign < 1) return refuse('a key and a value were expected');
    if (keys.has(key)) return refuse(`the key "${key}" is repeated`);
    open = { indent, value: [line.slice(sign + 1).trim()].filter(Boolean) };
    keys.set(key, open.value);
    lines.set(`${section}\0${key}`, index + 1);
  }
  const defaults = sections.get('DEFAULT') ?? [];
  const data = Object.fromEntries(
    [...sections].map(([name, keys]) => [name, Object.fromEntries([...defaults, ...keys])]),
  );
  return { ok: true, value: { data, lineOf: (path) => lines.get(path.join('\0')) ?? 1 } };
}
