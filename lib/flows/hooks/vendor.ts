import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { LAUNCHER, SHIM, VENDORED } from '../../base/vocabulary/hooks.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { EXECUTABLE } from './hook-files.ts';
import { writeCommittedHooks } from './install.ts';

const LAUNCHER_SCRIPT = `#!/bin/sh
# Runs the troth beside this file with Node, Bun or Deno. To turn the gates on in a clone:  sh ${LAUNCHER} init
bundle=$(dirname "$0")/bundle
exec sh "$bundle/${SHIM}" "$bundle" run "$@"
`;

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : [join(folder, entry.name)],
  );
}

/** Copies the running bundle into the repository, in place of any older copy, and adds hook scripts that use it. */
export function vendor(project: Project): void {
  const [{ top }, bundle] = [requireRepository(project), project.bundle];
  const target = join(top, VENDORED);
  const copies = filesIn(bundle)
    .filter((file) => !file.endsWith('.map'))
    .map((file) => {
      const copy = join(target, relative(bundle, file));
      writeAtomically(copy, readFileSync(file));
      return copy;
    });
  for (const file of filesIn(target)) if (!copies.includes(file)) rmSync(file);
  writeAtomically(join(top, LAUNCHER), LAUNCHER_SCRIPT, EXECUTABLE);
  writeCommittedHooks(project);
}
