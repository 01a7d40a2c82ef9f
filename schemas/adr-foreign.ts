import * as z from 'zod/mini';
import { withLineFeeds } from '../lib/base/line-ends.ts';
import { textOf } from '../lib/base/markdown-sections.ts';
import { oneLine } from '../lib/base/output/words.ts';
import { isMarkdown } from '../lib/base/paths.ts';
import { type AdrStatus, adrId } from '../lib/base/vocabulary/decisions.ts';
import { type AdrRecord, withoutComments } from './adr.ts';
import { listOf, namesOf, path, validate } from './fields.ts';
import { type Frontmatter, readFrontmatter } from './frontmatter.ts';
import { readLines, sectionOf } from './markdown-outline.ts';
import type { Parsed } from './parsed.ts';
import { locateRules, ruleSchema } from './rule.ts';

// MADR and adr-tools records. They are prose with conventions, so only the keys that troth adds to them can be invalid.

const additions = z.object({ related_code: namesOf(path), rules: listOf(ruleSchema) });

interface ForeignAdrRecord extends AdrRecord {
  /** Its status as written, when that is none that troth knows. */
  readonly unknown_status?: string | undefined;
}

/** adr-tools wrote "superceded" for years. */
const STATUS_WORDS: readonly (readonly [AdrStatus, RegExp])[] = [
  ['superseded', /^(super[sc]eded|replaced)\b/i],
  ['deprecated', /^(deprecated|obsoleted?|retired|reverted)\b/i],
  ['rejected', /^(rejected|declined|withdrawn|abandoned)\b/i],
  [
    'proposed',
    /^(proposed|proposal|draft|pending|on hold|open|deferred|in progress|(in|under) (review|discussion))\b/i,
  ],
  [
    'accepted',
    /^((partly |partially )?(accepted|approved|adopted|implemented|super[sc]eded)|decided|agreed|active|done|final|amended)\b/i,
  ],
];

const plain = (line: string): string =>
  line
    .replace(/[*_`]{1,3}(?!\w)|(?<!\w)[*_`]{1,3}/g, '')
    .replace(/^[^\p{L}]+/u, '')
    .trim();

/** The lines that say where a record stands: a `status` key, a "Status:" line or table row, or a Status section. */
function statusLines(data: Record<string, unknown>, body: string): string[] {
  const keyed = ['status', 'supersedes', 'superseded_by', 'superseded-by'].flatMap((key) =>
    [data[key] ?? []].flat().flatMap((value) => {
      if (typeof value !== 'string' || /^(|null|~)$/.test(value)) return [];
      return [key === 'status' ? value : `${key.replace(/[-_]/, ' ')} ${value}`];
    }),
  );
  const labelled = (body.split(/^##+\s+(?!\s|status)/im)[0] as string)
    .split('\n')
    .flatMap((line) => /^status\s*[:|]\s*([^|]+)/i.exec(plain(line))?.[1] ?? []);
  const section = (sectionOf(body, 'Status') ?? '').split('\n').map((line) => plain(line).replace(/^status:/i, ''));
  return [...keyed, ...labelled, ...section].map(plain).filter(Boolean);
}

/** Each is a link's relative target or an id. Mere prose, or a link to another site, names no record. */
function targets(lines: readonly string[], relation: RegExp): string[] {
  return lines.flatMap((line) => {
    const rest = relation.exec(line)?.[1] ?? '';
    const links = [...rest.matchAll(/\]\(<?([^)#>\s]*)/g)].map((match) => match[1] as string);
    if (links.length > 0) return links.filter((link) => isMarkdown(link) && !link.includes(':'));
    return [...rest.matchAll(/^\d{1,5}\b(?!-\d)|\badr[-_ ]?\d+/gi)].map((match) => adrId(match[0]));
  });
}

export function parse(source: string): Parsed<ForeignAdrRecord> {
  const read = readFrontmatter(source);
  if (!read.ok) return read;
  const frontmatter: Frontmatter = read.value ?? { data: {}, lineOf: () => 1, body: source, endLine: 0 };
  const data = Object.fromEntries(
    Object.entries(frontmatter.data as object).map(([key, value]) => [key.toLowerCase(), value]),
  );
  // Other tools' keys, such as `roles`, are no misspelling of troth's.
  const added = validate(additions, {
    ...frontmatter,
    data: { related_code: data.related_code, rules: data.rules ?? data.rule },
  });
  if (!added.ok) return added;
  const body = withoutComments(withLineFeeds(frontmatter.body)).replace(
    /^([^\s#|].*)\n(={3,}|-{3,})[ \t]*$/gm,
    (_, title, rule) => `${rule[0] === '=' ? '#' : '##'} ${title}`,
  );
  const said = statusLines(data, textOf(readLines(body).filter(({ fence }) => !fence)));
  const known = STATUS_WORDS.find(([status, words]) =>
    (status === 'superseded' ? said : said.slice(0, 1)).some((line) => words.test(line)),
  )?.[0];
  const heading = typeof data.title === 'string' ? data.title : (/^#[^\S\n]+(.+)/m.exec(body)?.[1] ?? '');
  const line = source.split(/\r\n?|\n/).findIndex((candidate) => /^status\b/i.test(plain(candidate))) + 1 || 1;
  return {
    ok: true,
    value: {
      title: oneLine(heading).replace(
        /^(\[?adr[-_ ]?\d+\]?[.:]?|\d+[.:]|0\d+|(architecture decision record|adr):) +([-–—:] +)?/i,
        '',
      ),
      // MADR makes the status optional: a record without one is a decision that was taken.
      status: known ?? (said.length === 0 ? 'accepted' : 'proposed'),
      unknown_status: known ? undefined : said[0],
      created: /\d{4}-\d\d-\d\d/.exec(String(data.date ?? /^[^\w\n]*date\b.*/im.exec(body)?.[0]))?.[0],
      tags: [data.tags].flat().filter((tag) => typeof tag === 'string'),
      related_code: added.value.related_code,
      supersedes: targets(said, /\bsuper[sc]edes:?\s*(.*)/i),
      superseded_by: known === 'superseded' ? targets(said, /^(?:super[sc]eded|replaced) by:?\s*(.*)/i) : [],
      rules: locateRules(added.value.rules, frontmatter),
      decision: sectionOf(body, 'Decision') ?? sectionOf(body, 'Decision Outcome') ?? '',
      lines: { status: line, supersedes: line, superseded_by: line },
    },
  };
}
