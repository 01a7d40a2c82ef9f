const REPORTER = /^--\w+=.*\b(jest|mocha|jasmine|cucumber)-(reporter|series)\.[cm]js\b/;
const PRELOAD = /^--require=.*\bsuite-preload\.cjs$/;

/**
 * A test of a command line may parse `process.argv`, and would meet options that no plain run has. So once the runner has
 * read them, troth takes away its own: the preload, and all from its reporter on.
 */
export function hideOwnArguments(): void {
  const first = process.argv.findIndex((word) => REPORTER.test(word));
  if (first !== -1) process.argv = process.argv.slice(0, first).filter((word) => !PRELOAD.test(word));
}

/** Keeps a preload out of what a test forks or passes on, which would otherwise have the flag. */
export function forgetPreload(): void {
  process.execArgv = process.execArgv.filter((flag) => !/^--require=.*-preload\.cjs$/.test(flag));
}
