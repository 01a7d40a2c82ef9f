/** A matcher for the globs of build tools: `*`, `**`, `?`, `[a-z]` and `{a,b}`, against a whole path. */
export function compileGlob(glob: string): (path: string) => boolean {
  // Most paths are turned down by the plain text at a pattern's ends, which is far quicker to compare.
  const patterns = expandBraces(glob).map((pattern) => {
    const plain = pattern.split(/\/?[*?[\]]\/?/);
    return { head: plain[0] as string, tail: plain.at(-1) as string, segments: pattern.split('/') };
  });
  return (path) =>
    patterns.some(
      ({ head, tail, segments }) =>
        path.endsWith(tail) && path.startsWith(head) && matchSequence(segments, path.split('/'), '**', matchSegment),
    );
}

const MAX_ALTERNATIVES = 256;

export function expandBraces(glob: string): string[] {
  const done: string[] = [];
  for (const pending = [glob]; pending.length > 0 && done.length < MAX_ALTERNATIVES; ) {
    const next = pending.pop() as string;
    const braces = /\{([^{}]*)\}/.exec(next);
    if (!braces) done.push(next);
    else pending.push(...(braces[1] as string).split(',').map((choice) => next.replace(braces[0], () => choice)));
  }
  return done;
}

function matchSegment(pattern: string, segment: string): boolean {
  if (pattern === segment) return true;
  const tokens = pattern.includes('[') ? (pattern.match(/\[[^\]]+\]|./gs) ?? []) : pattern;
  return matchSequence(tokens, segment, '*', matchCharacter);
}

function matchCharacter(wanted: string, found: string): boolean {
  if (wanted.length === 1) return wanted === '?' || wanted === found;
  const isNegated = wanted.startsWith('[!');
  const ranges = wanted.slice(isNegated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return ranges.some((range) => range.charAt(0) <= found && found <= range.slice(-1)) !== isNegated;
}

/** Backtracks only to the last wildcard, so that no pattern can take exponential time as a regular expression could. */
function matchSequence(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  wildcard: string,
  same: (wanted: string, found: string) => boolean,
): boolean {
  let [p, i, lastWildcard, resume] = [0, 0, -1, 0];
  while (i < items.length) {
    if (pattern[p] === wildcard) [lastWildcard, resume] = [p++, i];
    else if (p < pattern.length && same(pattern[p] as string, items[i] as string)) [p, i] = [p + 1, i + 1];
    else if (lastWildcard === -1) return false;
    else [p, i] = [lastWildcard + 1, ++resume];
  }
  while (pattern[p] === wildcard) p++;
  return p === pattern.length;
}
