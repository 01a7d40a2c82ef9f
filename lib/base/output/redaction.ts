import type { Schemas } from '../../../schemas/index.ts';

export type Redact = (text: string) => string;

const REDACTED = '[redacted]';
const DIGEST = /(?<![\w-])[0-9a-f]{16,}(?![\w-])/g;
const TOKEN_START =
  '(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|[rs]k_live_|sk-(?:ant|proj)-|shp[a-z]{2}_|npm_|AKIA)';
/** Whatever the scanner's rules match, this or a long run matches too. Ordinary output does not, and so loads no scanner. */
const SUSPECT = new RegExp(`://[^\\s/]*:[^\\s]*@|PRIVATE KEY|_authToken|hooks\\.slack|\\b${TOKEN_START}`);
/** Each is tried only where such a run starts, since an answer may hold megabytes of paths. */
const LONG_RUNS = [/(?<![A-Za-z0-9])[A-Za-z0-9]{16}/, /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40}/, /(?<![\w-])[\w-]{40}/];
/** A token that a runner or a column has cut short no longer has the shape that the rules know. */
const CUT_TOKEN = new RegExp(`\\b${TOKEN_START}[\\w-]{8,255}(?=…|\\.\\.\\.)`, 'g');
/** A diff shows a key's lines behind its own marks, and often without the line that says what they are. */
const KEY_LINE = /^([ \t+\-'"`]{0,200}?)([A-Za-z0-9+/]{64}|[A-Za-z0-9+/]{70})(?=(?:\\n)?[ \t\r'"`,;+]*$)/gm;

function isSuspect(text: string): boolean {
  const plain = text.replace(DIGEST, '');
  return SUSPECT.test(plain) || LONG_RUNS.some((run) => run.test(plain));
}

const looksRandom = (text: string): boolean =>
  [/[a-z]/, /[A-Z].*[A-Z].*[A-Z].*[A-Z].*[A-Z].*[A-Z].*[A-Z].*[A-Z]/, /\d/].every((kind) => kind.test(text));

/** For a format that escapes or shortens text, which must redact it first. */
export async function loadRedactor(schemas: Pick<Schemas, 'secrets'>): Promise<Redact> {
  const { redact } = await schemas.secrets();
  return (text) =>
    isSuspect(text)
      ? redact(text)
          .replace(CUT_TOKEN, REDACTED)
          .replace(KEY_LINE, (line, marks, body) => (looksRandom(body) ? marks + REDACTED : line))
      : text;
}

/** A value, as JSON would give it, with no known secret in any of its strings. One that holds none is returned itself. */
export async function redacted<T>(schemas: Pick<Schemas, 'secrets'>, value: T): Promise<T> {
  const suspects = new Set<string>();
  const json = JSON.stringify(value, (_key, each) => {
    if (typeof each === 'string' && isSuspect(each)) suspects.add(each);
    return each;
  });
  if (suspects.size === 0) return value;
  const redact = await loadRedactor(schemas);
  const together = [...suspects].join('\n');
  if (redact(together) === together) return value;
  return JSON.parse(json, (_key, each) => (suspects.has(each) ? redact(each) : each));
}
