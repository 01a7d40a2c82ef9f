const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(\W)/gs;
const WORD = new RegExp(`(?:${QUOTED.source}|\\S)+`, 'gs');
const COMMAND = new RegExp(`(?:${QUOTED.source}|[^&|;])+`, 'gs');

/** The words of a command, with quotes taken off as sh does. A backslash before a letter stays, as in a path on Windows. */
export function shellWords(command: string): string[] {
  return (command.match(WORD) ?? []).map((word) =>
    word.replace(QUOTED, (_, double, single, escaped) => double?.replace(/\\(["\\$`])/g, '$1') ?? single ?? escaped),
  );
}

/** The words of each command in a script that `start` matches. */
export function commandsIn(script: string, start: RegExp | undefined): string[][] {
  return (script.match(COMMAND) ?? []).filter((command) => start?.test(command)).map(shellWords);
}
