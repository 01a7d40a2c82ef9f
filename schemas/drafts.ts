import * as z from 'zod/mini';

// What a worker may answer when it drafts docs or specs. troth does the writing.

const line = z.string().check(z.trim(), z.minLength(1), z.maxLength(300));

/** `body` is the section's new text under its heading, or null if the old one still holds. */
export const sectionDraft = z.object({ body: z.nullable(z.string().check(z.maxLength(50_000))), reason: z.string() });

/** `body` answers what a reference document asks, or is null if the material does not say. */
export const referenceDraft = z.object({ body: z.nullable(z.string().check(z.maxLength(20_000))) });

export const specDrafts = z.object({
  specs: z
    .array(
      z.object({
        title: line,
        what: z.string().check(z.maxLength(2000)),
        certainty: z.int().check(z.minimum(0), z.maximum(100)),
        related_code: z.array(z.string()),
        behaviors: z.array(line).check(z.maxLength(30)),
        intentional_decisions: z.nullish(z.array(line).check(z.maxLength(10))),
      }),
    )
    .check(z.maxLength(30)),
});
