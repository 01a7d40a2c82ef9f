const CONFLICT =
  /^<{7}(?: .*)?\r?\n([\s\S]*?)(?:^\|{7}(?: .*)?\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7}(?: .*)?(?:\r?\n|$)/gm;

/** The line of the first conflict that git has marked. A fenced block of Markdown may quote one. */
export function conflictLine(text: string, extension: string): number | undefined {
  let [start, isFenced]: [number | undefined, boolean] = [undefined, false];
  for (const [index, line] of text.split('\n').entries()) {
    if (extension.endsWith('md') && /^ {0,3}(```|~~~)/.test(line)) isFenced = !isFenced;
    if (!isFenced && /^<{7}( |\r?$)/.test(line)) start ??= index + 1;
    if (start && /^>{7}( |\r?$)/.test(line)) return start;
  }
  return undefined;
}

/** The text with each marked conflict settled for one side. */
export function sideOf(text: string, side: 'ours' | 'theirs'): string {
  return text.replace(CONFLICT, side === 'ours' ? '$1' : '$2');
}
