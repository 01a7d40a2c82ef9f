// What the runners of JavaScript tests have in common.

export const isScript = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path) && !/\.d\.[cm]?ts$/.test(path);

export function isJavaScriptTest(path: string): boolean {
  return isScript(path) && /[._-](test|spec)\.\w+$|(^|\/)(tests?|__tests__|spec)[/.-]/.test(path);
}

/** Manifests, lockfiles and compiler settings: they can change what any test below them does. */
const PROJECT_FILES =
  /package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|[jt]sconfig.*\.json|\.babelrc.*|babel\.config\.\w+|\.swcrc|\.env(\..*)?/;

/** A runner's `configFiles`, from the names that are its own. */
export const configFiles = (own: RegExp): RegExp => new RegExp(`^(${own.source}|${PROJECT_FILES.source})$`);

export const withExtensions = (...stems: readonly string[]): string[] =>
  stems.flatMap((stem) => ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json'].map((extension) => `${stem}.${extension}`));

/** A runner's `command`, from the name of its program. `tsconfig.jest.json` and `test:jest` start nothing. */
export const startedAs = (name: string): RegExp => new RegExp(`(?<![\\w.:=-])${name}(\\.m?js)?(?![\\w./:-])`);
