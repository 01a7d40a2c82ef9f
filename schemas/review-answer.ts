import * as z from 'zod/mini';

const MAX_FINDINGS = 50;

const described = (description: string) => z.string().register(z.globalRegistry, { description });

/** A judge's reply. One that cites a statement or a file that it was not shown is asked for again. */
export function reviewAnswer(isStatement: (id: string) => boolean, isFile: (path: string) => boolean) {
  const finding = z.object({
    against: described('the id of what is broken, as its heading gives it').check(
      z.refine(isStatement, 'must be the id in one of the headings'),
    ),
    file: z.nullish(
      described('for a finding in a diff, the path of the file').check(
        z.refine((path) => path === '' || isFile(path), 'must be the path of a file in the diff'),
      ),
    ),
    quote: z.nullish(described('the offending lines, copied exactly, without the + of the diff')),
    reason: described('one or two sentences').check(z.minLength(1, 'must not be empty')),
  });
  return z.object({ findings: z.array(finding).check(z.maxLength(MAX_FINDINGS)) });
}

export type ReportedFinding = z.output<ReturnType<typeof reviewAnswer>>['findings'][number];
