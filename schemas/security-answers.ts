import * as z from 'zod/mini';
import { SEVERITIES } from '../lib/base/vocabulary/security.ts';
import { oneOf, optional, path, text, wholeNumber } from './fields.ts';

// What workers answer.

export const finderAnswer = z.object({
  findings: z.array(
    z.object({
      title: text,
      severity: oneOf(SEVERITIES),
      file: path,
      line: wholeNumber,
      description: text,
      recommendation: optional(text),
    }),
  ),
});

export const challengerAnswer = z.object({
  verdict: oneOf(['upheld', 'refuted']),
  reason: text,
  cites: optional(text),
});

export const fixAnswer = z.object({
  explanation: text,
  edits: z.array(z.object({ file: path, find: z.string(), replace: z.string() })),
});
