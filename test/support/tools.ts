import { findPackage, findProgram } from '../../scripts/dev/sandbox/tools.ts';

export * from '../../scripts/dev/sandbox/tools.ts';

/**
 * The options of a test that needs these programs or packages, as in `test('…', needs('deno'), …)`. Without them it
 * is skipped with the reason. `.ci/run` sets TROTH_REQUIRE_TOOLS, which makes that an error.
 */
export function needs(...names) {
  const missing = names.filter((name) => !findProgram(name) && !findPackage(name));
  if (missing.length === 0) return {};
  const reason = `needs ${missing.join(' and ')}, which .ci/tools installs`;
  if (process.env.TROTH_REQUIRE_TOOLS) throw new Error(reason);
  return { skip: reason };
}
