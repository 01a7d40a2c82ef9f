const COLOURS: readonly [RegExp, number][] = [
  [/^(✗| {2}- )/, 31],
  [/^(✓| {2}\+ )/, 32],
  [/^[?!] /, 33],
];

/** Shows control characters as escapes, so that text from a repository cannot drive the terminal. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(
      /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

/** Colours each line by the mark that it starts with. */
export function colour(text: string): string {
  return text.replace(/^.+$/gm, (line) => {
    const code = COLOURS.find(([mark]) => mark.test(line))?.[1];
    return code ? `\u001b[${code}m${line}\u001b[0m` : line;
  });
}
