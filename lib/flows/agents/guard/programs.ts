import { shellWord } from '../../../base/output/words.ts';

/** Programs that start another, which follows their own options. */
export const WRAPPER =
  /^(env|sudo|doas|command|exec|time|timeout|nice|nohup|stdbuf|setsid|xargs|busybox|cross-env|dotenv|npx|pnpx|bunx|npm|pnpm|yarn|corepack|node|bun|deno|tsx|zx|uvx?|poetry|pipx|mise|start-process)$/;
export const SHELL = /^((ba|da|z|k|a|fi)?sh|source)$/;
export const POWERSHELL = /^(pwsh|powershell|cmd|iex|invoke-expression)$/;
export const INTERPRETER = /^(node|bun|deno|python[\d.]*|ruby|perl)$/;
export const WATCHED = /^(git|git-.+|troth|intent|spec|uninstall|husky|lefthook|pre-commit)$/;

/** A program's name, however its file is spelled. */
export const programOf = (word: string): string =>
  word
    .replace(/^.*[\\/]|(?<=\w)@.*$/g, '')
    .replace(/\.(exe|cmd|bat|ps1|[cm]?js|ts)$/i, '')
    .toLowerCase();

/** Each of troth's commands is also a script of its own. */
export const isTrothScript = (word: string): boolean =>
  /(intent|spec|uninstall)\.(mjs|ts)$/.test(word) && /troth|dist|bundle/.test(word);

/** The commands that a one-line program may start: each text in it, and all of them as one command. */
export function commandsInCode(code: string): string[] {
  if (!/\b(exec\w*|spawn\w*|system|subprocess|popen)\b/i.test(code)) return [];
  const texts = [...code.matchAll(/(["'`])((?:(?!\1)[^\\]|\\.)*)\1/g)].map(([, , text = '']) => text);
  return [
    ...texts,
    texts
      .slice(Math.max(0, texts.indexOf('git')))
      .map(shellWord)
      .join(' '),
  ];
}
