import { memoize } from './collections.ts';
import { folderOf, nameOf } from './paths.ts';

export type PathTest = (path: string) => boolean;

/** A test of one name or character, or null for any number of them. */
type Step = ((item: string) => boolean) | null;

/** A matcher for the globs of build tools: `*`, `**`, `?`, `[a-z]` and `{a,b}`, against a whole path. */
export function compileGlob(glob: string): PathTest {
  // A name also matches itself, since `[id]` is a common name for a folder.
  const stepOf = (name: string): Step => {
    const step = nameStep(name);
    return step && ((found) => found === name || step(found));
  };
  const patterns = expandBraces(glob).map((pattern) => pattern.split('/').map(stepOf));
  return (path) => {
    const names = path.split('/');
    return patterns.some((steps) => matchSteps(steps, names));
  };
}

/** A matcher for gitignore patterns. The path of a folder ends in `/`. */
export function compilePatterns(lines: readonly string[]): PathTest {
  const rules = lines.flatMap((line) => {
    const [, not, body = '', slash] =
      /^(?!#)(!?)((?:\\.|[^\\])*?)(\/?)$/s.exec(line.replace(/(?<![\\ ]) +$|(?<=\\ ) +$/, '')) ?? [];
    // `a/**` is what lies in `a`, and not `a` itself.
    const steps = body
      .replace(/^\//, '')
      .replace(/\/\*\*$/, '/**/*')
      .split('/')
      .map(nameStep);
    return body ? [{ includes: !not, wantsFolder: !!slash, isRooted: body.includes('/'), steps }] : [];
  });
  const matches = (path: string, isFolder: boolean): boolean => {
    if (path === '' || rules.length === 0) return false;
    if (matchesFolder(folderOf(path))) return true;
    const [names, name] = [path.split('/'), [nameOf(path)]];
    const last = rules.findLast(
      ({ wantsFolder, isRooted, steps }) => (isFolder || !wantsFolder) && matchSteps(steps, isRooted ? names : name),
    );
    return last?.includes ?? false;
  };
  const matchesFolder = memoize((folder: string) => matches(folder, true));
  return (path) => (path.endsWith('/') ? matchesFolder(path.slice(0, -1)) : matches(path, false));
}

/** A list in which the last entry that matches decides, and one that starts with `!` excludes. */
export function lastMatch<T>(
  entries: readonly string[],
  compile: (entry: string) => (subject: T) => boolean,
): (subject: T) => boolean {
  const tests = entries.map((entry) => ({ includes: entry[0] !== '!', matches: compile(entry.replace(/^!/, '')) }));
  return (subject) => tests.findLast(({ matches }) => matches(subject))?.includes ?? false;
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

function nameStep(pattern: string): Step {
  if (pattern === '**') return null;
  if (!/[*?[\\]/.test(pattern)) return (name) => name === pattern;
  const steps = (pattern.match(/\[[!^]?\]?(\[:\w+:\]|\\.|[^\]\\])*\]|\\?./gs) ?? []).map(characterStep);
  return (name) => matchSteps(steps, name);
}

const CLASSES: Readonly<Record<string, string>> = {
  alnum: '0-9A-Za-z',
  alpha: 'A-Za-z',
  blank: ' \t',
  cntrl: '\0-\x1f\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@[-`{-~',
  space: ' \t\n\r',
  upper: 'A-Z',
  xdigit: '0-9A-Fa-f',
};

function characterStep(token: string): Step {
  if (token === '*') return null;
  const [, not, members] = /^\[([!^]?)(.+)\]$/s.exec(token) ?? [];
  if (!members) return (found) => token === '?' || found === token.at(-1);
  const spelled = members.replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? '');
  const ranges = [...spelled.matchAll(/\\?(.)(?:-\\?(.))?/gs)];
  return (found) => ranges.some(([, low = '', high = low]) => low <= found && found <= high) !== !!not;
}

/** Backtracks only to the last wildcard, so that no pattern can take exponential time as a regular expression could. */
function matchSteps(steps: readonly Step[], items: ArrayLike<string>): boolean {
  let [p, i, lastWildcard, resume] = [0, 0, -1, 0];
  while (i < items.length) {
    if (steps[p] === null) [lastWildcard, resume] = [p++, i];
    else if (steps[p]?.(items[i] as string)) [p, i] = [p + 1, i + 1];
    else if (lastWildcard === -1) return false;
    else [p, i] = [lastWildcard + 1, ++resume];
  }
  while (steps[p] === null) p++;
  return p === steps.length;
}
