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

export function dialectOf(path: string): Dialect | undefined {
  const extension = extensionOf(path);
  return DIALECTS.find((dialect) => dialect.extensions.includes(extension));
}

/** The outlines of those of the files that exist and are in a language that can be outlined. */
export function readOutlines(project: Project, snapshot: Snapshot, paths: Iterable<string>): Map<string, Outline> {
  const outlines = new Map<string, Outline>();
  for (const [dialect, files] of groupBy(new Set(paths), dialectOf)) {
    if (!dialect) continue;
    for (const [path, outline] of derive(project.cache, snapshot, `outline-${dialect.name}`, files, dialect.outline))
      outlines.set(path, outline);
  }
  return outlines;
}
