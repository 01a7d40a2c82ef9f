import { digest } from '../base/digest.ts';

const COMMENT = /(?:^|(?<=[\s;]))(?:\/\/|#(?=\s|$)|#(?<=^\s{0,200}#)).*|\/\*.{0,500}?\*\//g;

/** A line without its comments, as far as that can be told without knowing its language. */
function withoutComments(line: string): string {
  return line.replace(COMMENT, '');
}

/** The statements that share a line. Each keeps its `;`. */
export function statementsOn(line: string): string[] {
  return withoutComments(line)
    .split(/(?<=;)/)
    .filter((statement) => /[^\s;]/.test(statement));
}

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
export function findParts(lines: readonly string[], parts: string): { line: number; last: number } | undefined {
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
  return { line: found[0] ?? 1, last: found.at(-1) ?? 1 };
}
