import { createHash } from 'node:crypto';

// AKMS hashes and stores JSON as Python writes it, so the same data must give the same bytes here.

/** The keys that Python holds as floats, and so writes as `1.0`. */
const FLOATS = new Set(['confidence', 'confidence_default', 'confidence_floor', 'weight']);

function float(value: number): string {
  if (Number.isInteger(value)) return value.toFixed(1);
  return value < 1e-4 ? value.toExponential().replace(/e-(\d)$/, 'e-0$1') : String(value);
}

function write(value: unknown, key: string, margin: string | undefined): string {
  if (typeof value === 'number' && FLOATS.has(key)) return float(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  const inner = margin && `${margin}  `;
  const record = value as Record<string, unknown>;
  const items = Array.isArray(value)
    ? value.map((item) => write(item, '', inner))
    : Object.keys(record)
        .sort()
        .map((name) => `${JSON.stringify(name)}:${margin ? ' ' : ''}${write(record[name], name, inner)}`);
  const content = inner && items.length > 0 ? `${inner}${items.join(`,${inner}`)}${margin}` : items.join(',');
  return Array.isArray(value) ? `[${content}]` : `{${content}}`;
}

/** Sorted keys and no spaces. An undefined value is null. */
export function canonicalJson(value: unknown): string {
  return write(value, '', undefined);
}

/** Sorted keys, an indent of two and nothing but ASCII. */
export function indentedJson(value: unknown): string {
  return write(value, '', '\n').replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function fingerprintOf(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('hex');
}
