import { statementsOn, withoutComments } from '../base/code-lines.ts';
import { digest } from '../base/digest.ts';

// Parts are the flagged statements in order, each as `<length>:<digest>` of its text without layout.

export const withoutLayout = (text: string): string => text.replace(/[\s,;]+/g, '').replaceAll('"', "'");
const partOf = (code: string): string => `${code.length}:${digest(code).slice(0, 8)}`;

/** Where a formatter may break a line, or another statement may start. */
const BOUNDARY = /(?<=[;,:(){}[\]])|(?=[)}\]])/;

export function partsOf(lines: readonly string[]): string | undefined {
  const statements = lines.flatMap(statementsOn).map(withoutLayout).filter(Boolean);
  return statements.map(partOf).join(' ') || undefined;
}

/** The lines over which all the parts still stand in their order, whatever else is among them. */
export function findParts(lines: readonly string[], parts: string): { first: number; last: number } | undefined {
  const pieces = lines.flatMap((text, index) =>
    withoutComments(text)
      .split(BOUNDARY)
      .map(withoutLayout)
      .filter(Boolean)
      .map((code) => ({ code, line: index + 1 })),
  );
  const found: number[] = [];
  let start = 0;
  for (const part of parts.split(' ')) {
    const size = Number.parseInt(part, 10);
    for (; ; start++) {
      if (start >= pieces.length) return undefined;
      let [code, end] = ['', start];
      while (code.length < size && end < pieces.length) code += pieces[end++]?.code;
      if (code.length !== size || partOf(code) !== part) continue;
      found.push(pieces[start]?.line ?? 1, pieces[end - 1]?.line ?? 1);
      start = end;
      break;
    }
  }
  return { first: found[0] ?? 1, last: found.at(-1) ?? 1 };
}
