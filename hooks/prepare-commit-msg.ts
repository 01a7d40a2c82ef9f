import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { redirectMessage } from '../lib/flows/artifacts/amend.ts';
import { refuseArtifactRevert } from '../lib/flows/artifacts/revert.ts';
import { writeAtomically } from '../lib/repo/atomic-write.ts';
import { requireRepository } from '../lib/repo/project.ts';
import type { Hook } from './hook.ts';

/** The shim lets only a message that was taken from an artifact commit, or that reverts one, come here. */
export default (async (project, [messageFile = ''], io) => {
  const file = resolve(io.cwd, messageFile);
  const [repository, draft] = [requireRepository(project), readFileSync(file)];
  refuseArtifactRevert(repository, draft.toString());
  writeAtomically(file, redirectMessage(repository, draft));
  return 0;
}) satisfies Hook;
