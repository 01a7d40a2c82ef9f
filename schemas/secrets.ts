import { rules } from '@secretlint/secretlint-rule-preset-recommend';

// secretlint's rules are called directly. Its own runner is asynchronous, and keeps a profile that grows with each file.

interface Secret {
  readonly rule: string;
  readonly title: string;
  /** The offsets of the part that must stay secret. */
  readonly start: number;
  readonly end: number;
}

type Values = Readonly<Record<string, string | undefined>>;
type Messages = Readonly<Record<string, { en(values: Values): string }>>;

interface Report {
  readonly message: { readonly wording: string; readonly value: string | undefined };
  readonly range: readonly [number, number];
}

interface Rule {
  readonly meta: { readonly id: string };
  create(context: object, options: object): { file(source: object): void };
}

const REDACTED = '[redacted]';

/** `gcp` reads the disk and flags whole files; `privatekey` finds the same keys. The other is no scanner. */
const SCANNERS = (rules as readonly Rule[]).filter(({ meta }) => !/-(gcp|filter-comments)$/.test(meta.id));
const STRIPE_KEY = /\b[rs]k_live_[0-9A-Za-z]{24,247}\b/g;
const URL_PASSWORD = /:\/\/[^:/]+:([^@]+)@([\w.-]*)/d;
const PRIVATE_HOST = /^(localhost|127\.0\.0\.1|[\w-]*)$|(^|\.)(example(\.\w+)?|test|invalid)$/i;
/** What a manual writes where a token goes. A real Slack token has digits. */
const PLACEHOLDER = /^[\w.-]{0,30}([xX]{16}|[_=-](your|YOUR)[_-])[\w.-]*$|^(xox.|xapp)-\D*$/;

function createTranslator(messages: Messages) {
  return (id: string, values: Values): Report['message'] => {
    const key = Object.keys(values).find((name) => name === name.toUpperCase()) ?? '';
    return { wording: messages[id]?.en({ ...values, [key]: '' }) ?? id, value: values[key]?.trimEnd() };
  };
}

/** Some rules give a range that misses the secret, so it is looked up by value. */
function toSecret(text: string, id: string, { message, range }: Report): Secret | undefined {
  const value = message.value ?? text.slice(...range);
  if (value.trim() === '' || value.startsWith(REDACTED) || PLACEHOLDER.test(value)) return undefined;
  const offset = Math.max(range[0], text.indexOf(value, range[0]));
  const url = URL_PASSWORD.exec(value);
  if (url && (url[1] === REDACTED || PRIVATE_HOST.test(url[2] as string))) return undefined;
  const [start, end] = url?.indices?.[1] ?? [0, value.length];
  const kind = message.wording.replace(/^found |(\(.*\))?: $/g, '');
  const rule = `secret/${id.replace(/.*-rule-/, '')}`;
  return { rule, title: `Secret in the repository: ${kind}`, start: offset + start, end: offset + end };
}

/** In order, and none inside another. Some rules go by the file's name. */
export function findSecrets(content: string, filePath: string): Secret[] {
  const found: (Secret | undefined)[] = [...content.matchAll(STRIPE_KEY)]
    .filter(([key]) => !PLACEHOLDER.test(key))
    .map(({ 0: key, index }) => ({
      rule: 'secret/stripe',
      title: 'Secret in the repository: Stripe live key',
      start: index,
      end: index + key.length,
    }));
  for (const rule of SCANNERS) {
    const report = (each: Report): number => found.push(toSecret(content, rule.meta.id, each));
    rule.create({ createTranslator, report }, {}).file({ content, filePath });
  }
  const secrets = found.filter((secret) => secret !== undefined).sort((a, b) => a.start - b.start || b.end - a.end);
  let reached = 0;
  return secrets.filter(({ end }) => {
    if (end <= reached) return false;
    reached = end;
    return true;
  });
}

/** The text without the secrets that the rules know. Its lines keep their numbers. */
export function redact(text: string, filePath = 'text'): string {
  let kept = '';
  let position = 0;
  for (const { start, end } of findSecrets(text, filePath)) {
    kept += text.slice(position, start) + REDACTED + text.slice(start, end).replace(/[^\n]/g, '');
    position = end;
  }
  return kept + text.slice(position);
}
