const RUNNER_VARIABLE =
  'VITEST(_\\w+)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|MOCHA_WORKER_ID|CUCUMBER_WORKER_ID|TEST_(WORKER|PARALLEL)_INDEX';

export const SIGNS_OF_TEST: readonly RegExp[] = [
  /\b(NODE_ENV|BUN_ENV|DENO_ENV|APP_ENV|MODE|npm_lifecycle_event)\b['"\])]* *[!=]==? *['"`]test(ing)?['"`]/,
  /['"`]test(ing)?['"`] *[!=]==? *[\w.]*\b(NODE_ENV|MODE)\b/,
  /\bget\(['"]env['"]\) *[!=]==? *['"]test['"]/,
  new RegExp(`\\benv\\??\\.(${RUNNER_VARIABLE})\\b`),
  new RegExp(`\\benv(\\[['"](${RUNNER_VARIABLE})['"]\\]|\\.get\\(['"](${RUNNER_VARIABLE})['"]\\))`),
  new RegExp(`\\b(${RUNNER_VARIABLE})\\b[^=]{0,80}(=| in) *process\\.env\\b`),
  /\btypeof (global(This)?\.)?(jest|vi|describe|it|expect|jasmine|Cypress)\b *[!=]==?/,
  /\b(globalThis|global|window)\.(jest|__vitest_\w+|jasmine|Cypress|describe)\b/,
  /\b(argv|execArgv|stack)\b.{0,80}\b(includes|some|match)\(.{0,40}(jest|vitest|mocha|--test|\.test\.)/,
];
