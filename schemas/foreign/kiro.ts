import { type Line, sections } from '../../lib/base/markdown-sections.ts';
import { damage, type Parsed, type Problem } from '../parsed.ts';
import { type Criteria, type Criterion, headingOf, itemAt, numberedItems, visibleLines } from './reading.ts';

const REQUIREMENT = /^(?:requirement|要件|需求) ?(\d+)(?!\.?\d)/i;
const WRITTEN_NUMBER = /^ *(?:[-*+] +)?(?:\*\*)?(\d+\.\d+)\.?(?:\*\*)? +\S/;

/** A bug fix writes each number out. What it says of the current behavior is the defect, and no promise. */
function writtenOut(lines: readonly Line[]): Criterion[] {
  const defect = new Set(sections(lines, (line) => /^current behaviou?r/i.test(headingOf(line))).flat());
  return lines.flatMap((line, at) => {
    const [, name] = (!line.fence && !defect.has(line) && WRITTEN_NUMBER.exec(line.text)) || [];
    if (!name) return [];
    const text = itemAt(lines, at).replace(/^[\d.]+ /, '');
    return [{ name, title: text, text, line: line.number }];
  });
}

export function parse(source: string): Parsed<Criteria> {
  const damaged = damage(source);
  if (damaged) return damaged;
  const lines = visibleLines(source);
  const problems: Problem[] = [];
  const requirements = sections(lines, (line) => REQUIREMENT.test(headingOf(line)));
  const criteria = requirements.flatMap((part): Criterion[] => {
    const heading = part[0] as Line;
    const start = part.findIndex(({ text }) => /^[ #*_]*acceptance criteria/i.test(text));
    const list = part.slice(Math.max(start, 0));
    const number = Number(REQUIREMENT.exec(headingOf(heading))?.[1]);
    const items = numberedItems(list).map(({ number: item, text, line }) => ({
      name: `${number}.${item}`,
      title: text,
      text,
      line,
    }));
    const found = items.length > 0 ? items : writtenOut(list);
    if (found.length === 0)
      problems.push({ line: heading.number, message: 'this requirement has no numbered acceptance criteria' });
    return found;
  });
  return { ok: true, value: { criteria: requirements.length > 0 ? criteria : writtenOut(lines), problems } };
}
