// What the ADR and rules gates add to a commit, on clones of this repository with and without its decisions.
import { CHECKOUT, createFolder, type Folder } from '../sandbox/repo.ts';
import { medians, report, troth } from './measure.ts';

function cloneWithout(...folders: string[]): Folder {
  const clone = createFolder();
  clone.git('clone', '--quiet', CHECKOUT, '.');
  clone.git('rm', '-rq', '--ignore-unmatch', ...folders);
  return clone.commit();
}

// Without specs no test runs, which would drown the difference.
const ruled = cloneWithout('knowledge-base/specs');
const bare = cloneWithout('knowledge-base/specs', 'knowledge-base/decisions');

let edits = 0;
for (const [label, file] of [
  ['an edited file', 'lib/gates/check.ts'],
  ['a new file', 'lib/gates/new.ts'],
  ['a config, which rechecks every import', 'tsconfig.json'],
] as const) {
  const subject = (clone: Folder) =>
    troth(['check', '--staged'], {
      cwd: clone.root,
      before() {
        const text = clone.exists(file) ? clone.read(file) : '';
        clone.write({ [file]: `${text}// Edit ${++edits}\n` }).git('add', file);
      },
    });
  const subjects = { ruled: subject(ruled), bare: subject(bare) };
  medians(subjects, 3);
  const times = medians(subjects);
  report(`check --staged with rules, against none: ${label}`, times.ruled, times.bare);
}
