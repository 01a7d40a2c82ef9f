// Measured on a clone of this repository: a real project with history, docs, decisions and accepted behaviors.
import { appendFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { CHECKOUT, createFolder } from '../sandbox/repo.ts';
import { bareNode, medians, report, troth } from './measure.ts';

const clone = createFolder();
clone.git('clone', '--quiet', process.env.TROTH_BENCH_PROJECT ?? CHECKOUT, '.');
// Git reads again every file that is as new as the index, which only in a clone of a moment ago is all of them.
await setTimeout(1100);
clone.git('update-index', '--really-refresh', '--force-write-index');
const edit = () => appendFileSync(clone.path(process.env.TROTH_BENCH_EDIT ?? 'lib/base/paths.ts'), '\n');
const subjects = {
  status: troth(['status'], { cwd: clone.root }),
  'docs stale': troth(['docs', 'stale'], { cwd: clone.root }),
};
for (const warm of [...Object.values(subjects), ...Object.values(subjects)]) warm();

const { node, ...times } = medians({ node: bareNode, ...subjects });
for (const [name, time] of Object.entries(times)) report(`${name}, warm, against node -e 0`, time, node, 5);

const edited = medians({ node: bareNode, status: troth(['status'], { cwd: clone.root, before: edit }) });
report('status, after an edit to code that tests load', edited.status, edited.node);
