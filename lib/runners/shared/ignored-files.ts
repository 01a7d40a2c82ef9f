// What runners and their toolchains leave in a work tree.

/** Tests write to these, and what they hold was made from the work tree. */
export const CACHES = new Set(['__pycache__', '.pytest_cache', '.hypothesis', '.nyc_output', '.vite', '.vite-temp']);

/** Ignored files that are not made from the project's sources. */
export const LOCAL =
  /(^|\/)(\.env[^/]*|[^/]+\.(env|log|tsbuildinfo)|_version\.py|\.npmrc|\.DS_Store)$|(^|\/)(\.?venv|\.\w*cache|[^/]+\.egg-info)\//;

/** What a build may take as a source. */
export const CODE = /\.([cm]?[jt]sx?|vue|svelte|coffee|pyx?|go|rs|c|cc|cpp)$/;
