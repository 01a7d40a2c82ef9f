import { readText, type Snapshot } from '../repo/snapshot.ts';

// A tracking file remembers what a person or a model last reviewed, as `key: value` lines and `#` comments.

export function isTrackingFile(path: string): boolean {
  return /(^|\/)\.\w+-last-\w+$/.test(path);
}

export function readTracking(snapshot: Snapshot, path: string): Record<string, string> | undefined {
  const text = readText(snapshot, path);
  if (text === undefined) return undefined;
  const fields = [...text.matchAll(/^[ \t]*(\w+)[ \t]*:([^#\r\n]*)/gm)];
  return Object.fromEntries(fields.map(([, key = '', value = '']) => [key.toLowerCase(), value.trim()]));
}

export function formatTracking(heading: string, fields: Readonly<Record<string, string | number>>): string {
  return [`# ${heading}`, ...Object.entries(fields).map(([key, value]) => `${key}: ${value}`), ''].join('\n');
}
