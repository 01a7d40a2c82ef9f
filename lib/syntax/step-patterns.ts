// Step definitions say which steps they serve in several syntaxes. Each becomes a regular expression that matches at
// least those steps: to guard a definition too many is safer than to miss one.

export const ANY_STEP = '';

const PARAMETERS = new Map([
  ['{int}', '-?\\d+'],
  ['{word}', '\\S+'],
  ['{string}', `["'].*["']`],
]);

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** `I have {int} cuke(s) in my belly/stomach` */
export function fromCucumberExpression(expression: string): string {
  const piece = (text: string): string => {
    if (text.length > 1 && text[0] === '\\') return literally(text.slice(1));
    if (text.length > 1 && text[0] === '{') return PARAMETERS.get(text) ?? '.*';
    if (text.length > 1 && text[0] === '(') return `(?:${literally(text.slice(1, -1))})?`;
    return text === '/' ? '|' : literally(text);
  };
  const pieces = (text: string): string => text.replace(/\\.|\{[^{}]*\}|\([^()]*\)|./gs, piece);
  // Alternatives end at a space or a parameter.
  const pattern = expression.replace(/\{[^{}]*\}|(?:\\.|\([^()]*\)|[^\s{])+|./gs, (word) => `(?:${pieces(word)})`);
  return `^${pattern}$`;
}

/** A string in behave or pytest-bdd: plain, with `{count:d}` fields, or a regular expression if the file switched to those. */
export function fromPythonText(text: string): string[] {
  const withFields = text
    .split(/(\{[^{}]*\}|<\w+>)/)
    .map((part, index) => {
      if (index % 2 === 0) return literally(part);
      return part.endsWith(':d}') ? '[-+]?\\d+' : '.*';
    })
    .join('');
  const asRegex = text.replace(/\(\?P<\w+>/g, '(').replace(/\\Z$/, '$');
  return /[(\\*[]/.test(text) ? [`^${withFields}$`, `^(?:${asRegex})`] : [`^${withFields}$`];
}

export function stepMatcher(patterns: readonly string[]): (step: string) => boolean {
  const compiled = patterns.map((pattern) => {
    try {
      return new RegExp(pattern, 'i');
    } catch {
      // Syntax that JavaScript lacks.
      return new RegExp(ANY_STEP);
    }
  });
  return (step) => compiled.some((pattern) => pattern.test(step));
}
