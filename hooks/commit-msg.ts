import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { amendOf } from '../lib/flows/hooks/amending.ts';
import { newIntents } from '../lib/records/intents.ts';
import { openChange } from '../lib/repo/change.ts';
import { git } from '../lib/repo/git/git.ts';
import { requireRepository } from '../lib/repo/project.ts';
import type { Hook } from './hook.ts';

/** Points the commit at the intent records that it adds. The gates read the records, never the trailer. */
export default (async (project, [messageFile = ''], io) => {
  const staged = await openChange(project, { staged: true });
  const { records } = await newIntents(project, (await amendOf(project, staged)) ?? staged);
  if (records.length === 0) return 0;
  const repository = requireRepository(project);
  const file = resolve(io.cwd, messageFile);
  const input = readFileSync(file, 'utf8').replace(/^. -+ >8 -+$[\s\S]*/m, '');
  // Git aborts on an empty message, but would commit one that holds only a trailer.
  const written = git(repository, ['stripspace', '--strip-comments'], { input }).replace(/^Signed-off-by: .*/gm, '');
  if (written.trim() === '') return 0;
  const trailers = records.flatMap((record) => ['--trailer', `Intent: ${record.id}`]);
  git(repository, [
    'interpret-trailers',
    '--in-place',
    '--if-exists',
    'addIfDifferent',
    '--no-divider',
    ...trailers,
    file,
  ]);
  return 0;
}) satisfies Hook;
