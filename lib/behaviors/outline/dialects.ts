import { groupBy } from '../../collections.ts';
import { extensionOf } from '../../paths.ts';
import type { Project } from '../../project.ts';
import { derive } from '../../store/derive.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { gherkin } from './gherkin.ts';
import { go } from './go/dialect.ts';
import { javascript } from './javascript/dialect.ts';
import type { Dialect, Outline } from './outline.ts';
import { python } from './python/dialect.ts';

const DIALECTS: readonly Dialect[] = [javascript, python, go, gherkin];

const MAX_BYTES = 2e6;

/** Each language but Go also ends a line, and so a comment, at a bare carriage return. */
export function outlineText(dialect: Dialect, text: string, extension: string): Outline {
  return dialect.outline(dialect === go ? text : text.replace(/\r(?!\n)/g, '\n'), extension);
}

export function dialectOf(path: string): Dialect | undefined {
  const extension = extensionOf(path);
  return DIALECTS.find((dialect) => dialect.extensions.includes(extension));
}

/** The outlines of those of the files that exist, are in a language that can be outlined, and are at most 2 MB. */
export function readOutlines(project: Project, snapshot: Snapshot, paths: Iterable<string>): Map<string, Outline> {
  const outlines = new Map<string, Outline>();
  for (const [dialect, files] of groupBy(new Set(paths), dialectOf)) {
    if (!dialect) continue;
    const outline = (text: string, extension: string): Outline => outlineText(dialect, text, extension);
    const large = { maxBytes: MAX_BYTES, value: null };
    const found = derive<Outline | null>(project.cache, snapshot, `outline-${dialect.name}`, files, outline, large);
    for (const [path, each] of found) if (each) outlines.set(path, each);
  }
  return outlines;
}
