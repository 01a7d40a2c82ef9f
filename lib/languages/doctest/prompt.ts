/** The start of an example, which in a docstring may follow the quotes. */
export const PROMPT = /(^|["'])[ \t]*>>> /m;

/** Of some lines that have no indentation, those of the examples, each of which goes on to a blank line. */
export function withoutProse(lines: readonly string[]): string[] {
  let isInside = false;
  return lines.filter((line) => {
    isInside = line !== '' && (isInside || PROMPT.test(line));
    return isInside;
  });
}
