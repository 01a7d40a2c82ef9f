import type { GateReport } from '../gates/finding.ts';
import { lines } from './words.ts';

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

/** GitHub Actions annotations. `prefix` is the project's folder in the repository, from whose top GitHub counts paths. */
export function formatAnnotations({ findings, notes }: GateReport, prefix: string, passed: string): string {
  return lines(
    findings.map(({ file, line, behavior, title, rule, message, detail, fix }) =>
      command(
        'error',
        { file: file && prefix + file, line, title: [behavior, title].filter(Boolean).join(' ') || rule },
        lines(message, detail, fix),
      ),
    ),
    notes.map((note) => command('warning', { title: 'troth' }, note)),
    findings.length === 0 && command('notice', { title: 'troth' }, passed),
  );
}
