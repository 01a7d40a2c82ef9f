import ignore from 'ignore';

/** A test of project paths against gitignore patterns. */
export function compilePatterns(patterns: readonly string[]): (path: string) => boolean {
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add([...patterns]);
  return (path) => path !== '' && matcher.ignores(path);
}
