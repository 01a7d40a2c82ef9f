import type { Evidence } from '../../schemas/intent.ts';
import { sentence } from '../base/output/findings.ts';
import { fileLine } from '../base/output/words.ts';
import { type Behavior, isUnspecified } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { SETTINGS_FILE } from '../repo/settings.ts';
import type { Declaration } from './declarations.ts';
import { editsOf } from './edits.ts';
import type { Loosening } from './loosening.ts';
import type { Names } from './record-draft.ts';
import { namedIds } from './record-names.ts';

/** The changed guarantees that some names stand for, whether or not another record covers them. */
export function declarationsNamed(
  names: Names,
  specified: readonly Behavior[],
  declarations: readonly Declaration[],
): Declaration[] {
  const tests = declarations.flatMap(({ change }) => (isUnspecified(change.behavior) ? change : []));
  const ids = namedIds(names, specified, tests);
  return declarations.filter(({ change }) => ids.has(change.behavior.id));
}

/** What a new record shows, and the stamps that bind it to just that. */
export async function evidenceFor(
  project: Project,
  whole: Change,
  declarations: readonly Declaration[],
  loosened: readonly Loosening[],
): Promise<{ evidence: Evidence[]; stamps: string[] }> {
  const stamps = loosened.map(({ stamp }) => stamp);
  for (const each of declarations) stamps.push(...(await each.stamps()));
  const byTest = new Map(declarations.map(({ change }) => [change.behavior.locator ?? change.behavior.id, change]));
  const evidence = [
    ...(await editsOf(project, whole, [...byTest.values()])).map((edit) => ({
      heading: `${edit.verdict}: ${edit.subject}`,
      place: fileLine(edit),
      text: sentence(edit.evidence),
      diff: edit.diff,
    })),
    ...loosened.map(({ setting, message }) => ({
      heading: `loosened: ${setting}`,
      place: SETTINGS_FILE,
      text: message,
      diff: [],
    })),
  ];
  return { evidence, stamps };
}
