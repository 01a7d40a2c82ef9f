import { append } from '../../lib/base/collections.ts';
import { cleanPath } from '../../lib/base/paths.ts';
import { pythonName } from '../../lib/base/vocabulary/ecosystems.ts';
import { damage, failed, type Parsed } from '../parsed.ts';
import type { Locked, Lockfile } from './lockfile.ts';

const INCLUDE = /^(?:-[rc]\s*|--(?:requirement|constraint)[=\s]\s*)["']?([^"']+)/;
const EDITABLE = /^(?:-e\s*|--editable[=\s]\s*)(.+)/;
const REQUIREMENT = /^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\]\s*)?(?=$|[@;(<>=!~]|--)([^;]*)/;
const LOCATION = /^[\w+]+:|^[.~$]|[/\\]|\.(whl|zip|tar\.gz)$/;

/** Each line with its continuations joined, and its number. */
function logicalLines(source: string): [text: string, line: number][] {
  const joined: [string, number][] = [];
  let continued: [string, number] | undefined;
  for (const [index, raw] of source.split(/\r\n?|\n/).entries()) {
    const current = continued ?? ['', index + 1];
    if (!continued) joined.push(current);
    continued = raw.endsWith('\\') && !/^\s*#/.test(raw) ? current : undefined;
    current[0] += continued ? raw.slice(0, -1) : ` ${raw}`;
  }
  return joined;
}

function pinnedVersion(specifiers: string): string | undefined {
  const clauses = (specifiers.split('--')[0] as string).replace(/[\s()]/g, '').split(',');
  return clauses.map((clause) => /^===?([^*=]+)$/.exec(clause)?.[1]).find(Boolean);
}

/** A pip requirements file. The `# via` comments of pip-compile and uv say what brings each package in. */
export function parse(source: string): Parsed<Lockfile> {
  const damaged = damage(source);
  if (damaged) return damaged;
  const found: Omit<Locked, 'needs'>[] = [];
  const includes: string[] = [];
  const needs = new Map<string, [string, string][]>();
  let isInVia = false;

  function readComment(comment: string): void {
    const via = /^ via\b(.*)/.exec(comment)?.[1];
    isInVia = via !== undefined || (isInVia && comment.startsWith('   '));
    const last = found.at(-1);
    if (!isInVia || !last) return;
    for (const parent of (via ?? comment).split(',')) append(needs, pythonName(parent.trim()), [last.name, last.key]);
  }

  for (const [whole, line] of logicalLines(source)) {
    const hash = whole.search(/\s#/);
    const text = (hash === -1 ? whole : whole.slice(0, hash)).trim();
    const include = INCLUDE.exec(text)?.[1];
    const location = EDITABLE.exec(text)?.[1] ?? text;
    const [, name, specifiers = ''] = /^[^\s@]+\.(whl|zip|tar\.gz)$/.test(text) ? [] : (REQUIREMENT.exec(text) ?? []);
    const key = String(line);
    if (include) includes.push(/^\w+:\/\//.test(include) ? include : cleanPath(include));
    else if (name && specifiers.startsWith('@')) found.push({ key, line, name: pythonName(name), origin: 'elsewhere' });
    else if (name)
      found.push({ key, line, name: pythonName(name), origin: 'registry', version: pinnedVersion(specifiers) });
    else if (location !== text || (!text.startsWith('-') && LOCATION.test(text))) {
      // A URL may hold a password, so only its last part is kept.
      const shown = /#egg=([\w.-]+)/.exec(location)?.[1] ?? location.replace(/[?#].*/, '').replace(/^.*\/(?=.)/, '');
      found.push({ key, line, name: shown, origin: /^(\.|file:)/.test(location) ? 'own' : 'elsewhere' });
    } else if (text !== '' && !text.startsWith('-')) return failed(line, 'this line is not a requirement');
    if (text !== '') isInVia = false;
    if (hash !== -1) readComment(whole.slice(hash + 2));
  }
  return {
    ok: true,
    value: { packages: found.map((each) => ({ ...each, needs: needs.get(each.name) ?? [] })), includes },
  };
}
