import { oneLine } from '../../base/output/words.ts';
import type { Principle } from '../../records/principles.ts';

/** A line for each principle, for whoever drafts a spec: a person, an agent or a worker. */
export function principleLines(principles: readonly Principle[]): string[] {
  return principles.map(({ number, title, text }) => oneLine(`${number}. ${title}${text && `: ${text}`}`));
}
