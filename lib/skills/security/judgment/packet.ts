import { isWithin } from '../../../base/paths.ts';
import { CATEGORIES } from '../../../base/vocabulary/security.ts';
import { openSources } from '../../../findings/line-anchor.ts';
import type { Project } from '../../../repo/project.ts';
import { requireFilesUnder } from '../../../repo/snapshot.ts';
import { readBackground } from './background.ts';
import { batchesOf, openMaterial } from './material.ts';
import { batchPacket, SEARCHES } from './prompts.ts';

/** What the finders would be given for some paths, for a person or an agent to judge in their place. */
export async function securityPacket(
  project: Project,
  paths: readonly string[],
): Promise<{ files: string[]; packet: string }> {
  const snapshot = await project.workTree();
  requireFilesUnder(snapshot, paths);
  const material = await openMaterial(project, openSources(snapshot));
  const files = [...snapshot.files.keys()]
    .filter((file) => paths.some((path) => isWithin(file, path)) && material.isReviewable(file))
    .sort();
  const code = batchesOf(material, files).map((batch) => batch.text);
  const parts = [
    batchPacket(await readBackground(project, snapshot, material), { files, text: code.join('\n\n') }),
    '## What to look for',
    CATEGORIES.map((category) => `- **${category}**: ${SEARCHES[category]}`).join('\n'),
    'Record each flaw with:  troth security raise --file FILE --line N --category CATEGORY --severity SEVERITY --title "…"',
  ];
  return { files, packet: parts.join('\n\n') };
}
