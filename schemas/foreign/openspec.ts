import { withLineFeeds } from '../../lib/base/line-ends.ts';
import { type Line, sections } from '../../lib/base/markdown-sections.ts';
import { damage, type Parsed, type Problem } from '../parsed.ts';
import { type Criterion, headingOf, visibleLines, wordsOf } from './reading.ts';

export interface Block {
  /** `current` in a spec, and else what a delta does to the requirement. */
  readonly kind: 'current' | 'added' | 'modified' | 'removed';
  readonly name: string;
  /** Its name before the same delta renamed it. */
  readonly formerName: string;
  readonly statement: string;
  readonly line: number;
  readonly scenarios: readonly Criterion[];
}

/** A spec, a delta or a proposal. */
interface OpenSpecFile {
  readonly blocks: readonly Block[];
  readonly why: string;
  readonly problems: readonly Problem[];
}

const SECTION = /^(?:(added|modified|removed|renamed) )?requirements:?$/i;
const REQUIREMENT = /^requirement ?: ?(.+)/i;
const IN_BULLET = /^ *(?:[-*+] *)?(?:(from|to): *)?`?### *requirement: *([^`]+)/i;
const NAMED_TEST = /<!--\s*openspec-guard:test="([^"]+)"/;

/** Each heading that `starts` takes, with its lines up to the next such heading. */
function cut(lines: readonly Line[], starts: (line: Line) => boolean): [Line, ...Line[]][] {
  const parts: [Line, ...Line[]][] = [];
  for (const line of lines)
    if (starts(line)) parts.push([line]);
    else parts.at(-1)?.push(line);
  return parts;
}

const isRequirement = (line: Line): boolean => line.level === 3 && REQUIREMENT.test(headingOf(line));

function scenariosIn(body: readonly Line[], raw: readonly string[]): Criterion[] {
  return cut(body, ({ level }) => level === 4).map(([heading, ...steps]) => {
    const name = headingOf(heading).replace(/^scenario ?: ?/i, '');
    const test = NAMED_TEST.exec(raw.slice(heading.number, steps.at(-1)?.number ?? 0).join('\n'))?.[1];
    return { name, title: name, text: wordsOf(steps), line: heading.number, test };
  });
}

function renamesIn(lines: readonly Line[]): Map<string, string> {
  const named = lines.flatMap(({ text }) => {
    const [, side, name = ''] = IN_BULLET.exec(text) ?? [];
    return side ? [{ isNew: side.toLowerCase() === 'to', name: name.trim() }] : [];
  });
  return new Map(named.flatMap(({ isNew, name }, at) => (isNew ? [[name, named[at - 1]?.name ?? name]] : [])));
}

export function parse(source: string): Parsed<OpenSpecFile> {
  const damaged = damage(source);
  if (damaged) return damaged;
  const [lines, raw] = [visibleLines(source), withLineFeeds(source).split('\n')];
  const parts = sections(lines, (line) => line.level === 2 && SECTION.test(headingOf(line))).map((part) => ({
    kind: SECTION.exec(headingOf(part[0] as Line))?.[1]?.toLowerCase() ?? 'current',
    part,
  }));
  const renames = renamesIn(parts.flatMap(({ kind, part }) => (kind === 'renamed' ? part : [])));
  const blocks = parts.flatMap(({ kind, part }) => {
    const isBullet = ({ text, fence }: Line): boolean => kind === 'removed' && !fence && IN_BULLET.test(text);
    if (kind === 'renamed') return [];
    return cut(part, (line) => isRequirement(line) || isBullet(line)).map(([heading, ...body]): Block => {
      const name = (REQUIREMENT.exec(headingOf(heading))?.[1] ?? IN_BULLET.exec(heading.text)?.[2] ?? '').trim();
      const end = body.findIndex(({ level }) => level > 0);
      return {
        kind: kind as Block['kind'],
        name,
        formerName: renames.get(name) ?? name,
        statement: wordsOf(end === -1 ? body : body.slice(0, end)),
        line: heading.number,
        scenarios: scenariosIn(body, raw),
      };
    });
  });
  const inside = new Set(parts.flatMap(({ part }) => part));
  const problems = [
    ...lines
      .filter((line) => isRequirement(line) && !inside.has(line))
      .map(({ number }) => ({ line: number, message: 'this requirement is under no "## Requirements" heading' })),
    ...blocks
      .filter(({ kind, scenarios }) => kind !== 'removed' && scenarios.length === 0)
      .map(({ line }) => ({ line, message: 'this requirement has no "#### Scenario:" heading' })),
  ];
  const [why = []] = sections(lines, (line) => /^why[:?]?$/i.test(headingOf(line)));
  return { ok: true, value: { blocks, why: wordsOf(why.slice(1)), problems } };
}
