import * as z from 'zod/mini';
import { validate } from './fields.ts';
import { readVersioned } from './json.ts';
import type { Parsed } from './parsed.ts';

const FORMAT_VERSION = 1;

const timesSchema = z.object({ version: z.int(), seconds: z.record(z.string(), z.number().check(z.gte(0))) });

/** The seconds that each test file takes. */
export function parse(source: string): Parsed<Record<string, number>> {
  const json = readVersioned(source, FORMAT_VERSION);
  const times = json.ok ? validate(timesSchema, json.value) : json;
  return times.ok ? { ok: true, value: times.value.seconds } : times;
}

export const format = (seconds: Record<string, number>): string =>
  `${JSON.stringify({ version: FORMAT_VERSION, seconds }, null, 2)}\n`;
