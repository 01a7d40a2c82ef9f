import { shellWord } from '../../base/output/words.ts';

/**
 * How many characters of a command line a list may fill. On Windows a `.cmd` script gets 8,191 in all, and on Linux
 * one argument holds 131,072 bytes, of which a character can take three.
 */
const roomOn = (platform: string): number => (platform === 'win32' ? 6000 : 40_000);

/** A list in as few parts as fit a command line each. `textOf` is what an item adds to the line. */
export function inParts<T>(
  items: readonly T[],
  textOf: (item: T) => string,
  platform: string = process.platform,
): T[][] {
  const parts: T[][] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const item of items) {
    // A space, and the quotes that it may need.
    const length = textOf(item).length + 3;
    if (used + length > roomOn(platform)) {
      parts.push([]);
      used = 0;
    }
    parts.at(-1)?.push(item);
    used += length;
  }
  return parts;
}

const TOKEN = /\\.|\$\{\w+\}|\$\(|\{\w+\}|["'`()]/gs;
const SECOND_SHELL = /\b(eval|ssh)\s|\b(ba|da|z|k|a)?sh\s+(\S+\s+)*?-\w*c\s/;

/** Follows sh's quoting. `open` holds what has been opened and not closed, innermost last. */
function follow(open: string[], token: string): void {
  const inside = open.at(-1);
  if (inside === "'") {
    if (token.endsWith("'")) open.pop();
  } else if (token === inside || (token === ')' && inside === '$(')) open.pop();
  else if (token === '"' || token === '`' || token === '$(' || (token === "'" && inside !== '"')) open.push(token);
  else if (token === '(' && inside !== '"') open.push('$(');
}

export interface FilledCommand {
  readonly line: string;
  readonly env: Readonly<Record<string, string>>;
  /** A word that the command would hand to a second shell, which would read it as code. */
  readonly unsafe: string | undefined;
}

/** Fills in the placeholders of a command for sh. A word that sh could misread goes by a variable, and so stays text. */
export function fillCommand(command: string, values: ReadonlyMap<string, readonly string[]>): FilledCommand {
  const env: Record<string, string> = {};
  const open: string[] = [];
  let unsafe: string | undefined;
  const line = command.replace(TOKEN, (token, at: number) => {
    const words = /^\{\w+\}$/.test(token) && values.get(token.slice(1, -1));
    if (!words) {
      follow(open, token);
      return token;
    }
    const inside = open.at(-1);
    const spell = (word: string): string => {
      if (shellWord(word) === word) return word;
      const before = command.slice(0, at);
      if (SECOND_SHELL.test(before) && (inside === '"' || inside === "'" || /\b(eval|ssh)\s/.test(before)))
        unsafe ??= word;
      const name = `TROTH_WORD_${Object.keys(env).length}`;
      env[name] = word;
      const variable = `\${${name}}`;
      if (inside === '"') return variable;
      return inside === "'" ? `'"${variable}"'` : `"${variable}"`;
    };
    return words.map(spell).join(' ');
  });
  return { line, env, unsafe };
}
