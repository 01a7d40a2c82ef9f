import type { GateReport } from '../finding.ts';
import { causesOf } from './findings.ts';
import { count, fileLine, lines } from './words.ts';

/** GitHub shows this many annotations of one level for a step, and drops the rest without a word. */
const MAX_ANNOTATIONS = 10;

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function command(
  level: string,
  properties: Readonly<Record<string, string | number | undefined>>,
  message: string,
): string {
  const given = Object.entries(properties).flatMap(([name, value]) =>
    value ? [`${name}=${escapeProperty(String(value))}`] : [],
  );
  return `::${level}${given.length > 0 ? ` ${given.join(',')}` : ''}::${escapeData(message)}`;
}

interface Annotation {
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly title: string;
  readonly message: string;
}

/** Where there are too many, the last annotation that GitHub shows holds all the rest. */
function annotate(level: string, noun: string, annotations: readonly Annotation[]): string[] {
  const rest = annotations.length > MAX_ANNOTATIONS ? annotations.slice(MAX_ANNOTATIONS - 1) : [];
  const shown = annotations.slice(0, annotations.length - rest.length);
  const told = rest.map((each) => `${[fileLine(each), each.title].filter(Boolean).join(' ')}: ${each.message}`);
  if (rest.length > 0) shown.push({ title: count(rest.length, `more ${noun}`), message: told.join('\n\n') });
  return shown.map(({ message, ...properties }) => command(level, properties, message));
}

/** GitHub Actions annotations. `prefix` is the project's folder in the repository, from whose top GitHub counts paths. */
export function formatAnnotations({ findings, notes, summary }: GateReport, prefix: string, passed: string): string {
  const errors = causesOf(findings).map(({ file, line, subject, title, rule, message, detail, fix }) => ({
    file: file && prefix + file,
    line,
    title: subject || title || rule,
    message: lines(message, detail, fix),
  }));
  const warnings = notes.map((message) => ({ title: 'troth', message }));
  return lines(
    annotate('error', 'finding', errors),
    annotate('warning', 'note', warnings),
    findings.length === 0 && command('notice', { title: 'troth' }, lines(summary, passed)),
  );
}
