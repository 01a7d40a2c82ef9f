import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { redirectMessage } from '../lib/artifacts/amend.ts';
import { requireRepository } from '../lib/project.ts';
import { writeAtomically } from '../lib/store/atomic-write.ts';
import type { Hook } from './hook.ts';

/** The shim lets only a message that was taken from an artifact commit come here. */
export default (async (project, [messageFile = ''], io) => {
  const file = resolve(io.cwd, messageFile);
  writeAtomically(file, redirectMessage(requireRepository(project), readFileSync(file)));
  return 0;
}) satisfies Hook;
