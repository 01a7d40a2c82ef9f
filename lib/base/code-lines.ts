const COMMENT = /(?:^|(?<=[\s;]))(?:\/\/|#(?=\s|$)|#(?<=^\s{0,200}#)).*|\/\*.{0,500}?\*\//g;

/** A line without its comments, as far as that can be told without knowing its language. */
export function withoutComments(line: string): string {
  return line.replace(COMMENT, '');
}

/** The statements that share a line. Each keeps its `;`. */
export function statementsOn(line: string): string[] {
  return withoutComments(line)
    .split(/(?<=;)/)
    .filter((statement) => /[^\s;]/.test(statement));
}
