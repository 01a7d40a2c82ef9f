const COLOURS: readonly [RegExp, number][] = [
  [/^(✗| {2}- )/, 31],
  [/^(✓| {2}\+ )/, 32],
  [/^[?!] /, 33],
];

/** A character as JSON and YAML escape it. */
export function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Shows control characters as escapes, so that text from a repository cannot drive the terminal. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]|[\u2028-\u202e\u2066-\u2069]/gu, escaped);
}

/** A name or a title that cannot start a line of its own. */
export function inLine(text: string): string {
  return printable(text).replaceAll('\n', '\\n');
}

/**
 * Spoils what a CI server would obey in a log: GitHub's `::name::` at the start of a line, and `##[`, `##vso[` or
 * `##teamcity[` anywhere. JSON keeps its value.
 */
export function withoutLogCommands(text: string): string {
  return text.replace(/:(?<=^[^\S\n]*:)(?=:[\w-]+(?: .*)?::)|#(?=#(?:vso|teamcity)?\[)/gim, escaped);
}

/** Colours each line by the mark that it starts with. */
export function colour(text: string): string {
  return text.replace(/^.+$/gm, (line) => {
    const code = COLOURS.find(([mark]) => mark.test(line))?.[1];
    return code ? `\u001b[${code}m${line}\u001b[0m` : line;
  });
}

const BAR_WIDTH = 24;

export const bar = (share: number): string =>
  `[${'█'.repeat(Math.floor(Math.min(1, share) * BAR_WIDTH)).padEnd(BAR_WIDTH, '·')}]`;
