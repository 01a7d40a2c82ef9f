import { damage, failed, isObject, type Parsed } from './parsed.ts';

/** A link that someone chose. The two digests find each end again after it is renumbered, renamed or moved. */
export interface SpecLinkRecord {
  readonly requirement: string;
  readonly test: string;
  readonly wording: string;
  readonly body: string;
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');

export function parse(source: string): Parsed<SpecLinkRecord> {
  const damaged = damage(source);
  if (damaged) return damaged;
  let data: unknown;
  try {
    data = JSON.parse(source.replace(/^\ufeff/, ''));
  } catch {
    return failed(1, 'this link is not valid JSON');
  }
  const fields = isObject(data) ? data : {};
  const [requirement, test] = [textOf(fields.requirement), textOf(fields.test)];
  if (!requirement || !test) return failed(1, 'a link needs a "requirement" and a "test"');
  return { ok: true, value: { requirement, test, wording: textOf(fields.wording), body: textOf(fields.body) } };
}
