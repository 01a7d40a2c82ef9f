import { KNOWLEDGE_BASE } from '../../base/paths.ts';

// Where other tools keep their specs. The first group of each pattern is the feature, the capability or the change.

export const OPENSPEC_SPEC = /^openspec\/specs\/(.+)\/spec\.md$/i;
export const OPENSPEC_DELTA = /^openspec\/changes\/((?:archive\/)?[^/]+)\/specs\/(.+)\/spec\.md$/i;
export const KIRO_SPEC = /^\.kiro\/specs\/(.+)\/(?:requirements|bugfix)\.md$/i;
export const CONSTITUTION = '.specify/memory/constitution.md';
export const LINKS_FOLDER = `${KNOWLEDGE_BASE}/spec-links`;

/** A test by name alone, so that a project with no such specs loads nothing more. */
export const mayBeForeignSpec = (path: string): boolean =>
  path.endsWith('/spec.md') || (path.startsWith('.kiro/') && KIRO_SPEC.test(path));

export function hasForeignSpecs(paths: Iterable<string>): boolean {
  for (const path of paths) if (mayBeForeignSpec(path)) return true;
  return false;
}
