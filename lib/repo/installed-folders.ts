// Installed packages are no part of a project, even where nobody has told git to ignore them.

/** For `git ls-files --others`. Below the top, a folder named `venv` may well be source code. */
export const EXCLUDE_INSTALLED = ['node_modules', '.venv', '/venv'].map((pattern) => `--exclude=${pattern}`);

export const isInstalled = (path: string): boolean => /((^|\/)(node_modules|\.venv)|^venv)(\/|$)/.test(path);
