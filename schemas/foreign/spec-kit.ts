import { type Line, sections } from '../../lib/base/markdown-sections.ts';
import { damage, type Parsed, type Problem } from '../parsed.ts';
import { type Criteria, type Criterion, headingOf, itemAt, numberedItems, visibleLines, wordsOf } from './reading.ts';

const STORY = /^user story ?(\d+)/i;
const SCENARIO = /^scenario ?: ?(.+)/i;
const REQUIREMENT = /^ *(?:[-*+] +(?:\[.\] +)?(?:\*\*)?|\*\*)((?:N?FR-?\d+|R-?\d{3})[a-z]?)\b/i;

function requirementsIn(lines: readonly Line[]): Criterion[] {
  return lines.flatMap((line, at) => {
    const [, name] = (!line.fence && REQUIREMENT.exec(line.text)) || [];
    if (!name) return [];
    const whole = itemAt(lines, at);
    const text = whole.slice(whole.indexOf(name) + name.length).replace(/^[ :.–—-]+/, '');
    return [{ name: name.replace(/^\D+/, (kind) => kind.toUpperCase()), title: text, text, line: line.number }];
  });
}

function scenariosOf(story: readonly Line[]): Criterion[] {
  const start = story.findIndex(({ text }) => /^[ #*_]*acceptance\b/i.test(text));
  const list = story.slice(Math.max(start, 0));
  const numbered = numberedItems(list);
  const bullets = list
    .flatMap(({ text, fence, number }, at) => (!fence && /^[-*+] +\W*given\b/i.test(text) ? { at, line: number } : []))
    .map(({ at, line }, index) => ({ number: index + 1, text: itemAt(list, at), line }));
  const prefix = `US${Number(STORY.exec(headingOf(story[0] as Line))?.[1])}`;
  return (numbered.length > 0 ? numbered : bullets).map(({ number, text, line }) => ({
    name: `${prefix}/AC${number}`,
    title: text,
    text,
    line,
  }));
}

export function parse(source: string): Parsed<Criteria> {
  const damaged = damage(source);
  if (damaged) return damaged;
  const lines = visibleLines(source);
  const problems: Problem[] = [];
  const stories = sections(lines, (line) => STORY.test(headingOf(line))).flatMap((story) => {
    const found = scenariosOf(story);
    if (found.length === 0)
      problems.push({ line: story[0]?.number ?? 1, message: 'this story has no list of acceptance scenarios' });
    return found;
  });
  const titled = sections(lines, (line) => SCENARIO.test(headingOf(line))).map((part) => {
    const heading = part[0] as Line;
    const name = SCENARIO.exec(headingOf(heading))?.[1] as string;
    return { name, title: name, text: wordsOf(part.slice(1)), line: heading.number };
  });
  const criteria = [...stories, ...titled, ...requirementsIn(lines)].sort((a, b) => a.line - b.line);
  return { ok: true, value: { criteria, problems } };
}
