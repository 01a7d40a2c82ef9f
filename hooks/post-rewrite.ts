import { readFileSync } from 'node:fs';
import { errorMessage } from '../lib/base/errors.ts';
import { oneLine, shortId } from '../lib/base/output/words.ts';
import { foldAmend } from '../lib/flows/artifacts/amend.ts';
import type { Hook } from './hook.ts';
import postCommit from './post-commit.ts';

/** The shim lets only an amend come here. Git gives "<old commit> <new commit>". */
export default (async (project) => {
  const [oldId = '', newId = ''] = readFileSync(0, 'utf8').trim().split(/\s/);
  try {
    const fold = await foldAmend(project, oldId, newId);
    if (fold.outcome === 'folded') {
      const onTop = fold.artifacts ? `, with the generated files on top as ${shortId(fold.artifacts.commit)}` : '';
      project.progress(`troth: your amended commit is ${shortId(fold.code)}${onTop}`);
      return 0;
    }
    if (fold.outcome === 'pushed')
      project.progress(`troth: ${shortId(fold.code)} is already pushed, so your amend is a commit of its own`);
  } catch (error) {
    project.progress(`troth: your amend stays a commit of its own: ${oneLine(errorMessage(error))}`);
    return 0;
  }
  return postCommit(project);
}) satisfies Hook;
