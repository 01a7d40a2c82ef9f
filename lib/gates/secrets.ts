import type { Judgment } from '../base/finding.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { editsIn, versionName, versionsOf } from '../repo/range.ts';
import { describeSkipped, readSecrets } from '../skills/security/offline/secrets.ts';
import { exclusionMatcher, isScannable } from '../skills/security/scope.ts';

/** A change may bring in no new secret, at its head or in any commit on the way there. */
export async function secretsGate(project: Project, change: Change): Promise<Judgment> {
  const isExcluded = await exclusionMatcher(project, change.head);
  const isSearched = (path: string): boolean => isScannable(path) && !isExcluded(path);
  const atHead = await readSecrets(project, change.head, [...change.paths].filter(isSearched), { cached: false });
  const edits = editsIn(project, change).filter(({ path }) => isSearched(path));
  const onTheWay = await readSecrets(project, versionsOf(project, edits), edits.map(versionName), { cached: false });
  const versions = [
    ...[...atHead].map(([file, found]) => ({ file, commit: undefined, ...found })),
    ...edits.map((edit) => ({ file: edit.path, commit: edit.commit, secrets: [], ...onTheWay.get(versionName(edit)) })),
  ];
  const notes = describeSkipped(new Map(versions.flatMap((each) => (each.skipped ? [[each.file, each]] : []))));
  const sightings = versions.flatMap(({ file, commit, secrets }) =>
    secrets.map((secret) => ({ file, commit, ...secret })),
  );
  if (sightings.length === 0) return { findings: [], notes };
  const judgment = await (await import('./new-secrets.ts')).judgeSecrets(project, change, sightings);
  return { findings: judgment.findings, notes: [...notes, ...judgment.notes] };
}
