import { TrothError } from '../lib/base/errors.ts';
import { estimateTokens } from '../lib/base/output/budget.ts';
import { lines } from '../lib/base/output/words.ts';
import { DEFAULT_TOKENS, fitToBudget } from '../lib/flows/context/budget.ts';
import { DEFAULT_ACTION } from '../lib/flows/context/doctrine.ts';
import { focusOfChange, focusOfWords } from '../lib/flows/context/focus.ts';
import { gatherContext, type Request } from '../lib/flows/context/gather.ts';
import { impactOfChange, impactOfPaths } from '../lib/graph/impact.ts';
import { type ChangeRequest, openChange } from '../lib/repo/change.ts';
import type { Project } from '../lib/repo/project.ts';
import { ResolutionError } from '../lib/skills/knowledge/task.ts';
import { type Result, singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

async function openSubject(
  project: Project,
  files: readonly string[],
  request: ChangeRequest,
): Promise<Pick<Request, 'snapshot' | 'impact' | 'focus' | 'typed'>> {
  const namesChange = request.base !== undefined || request.head !== undefined || request.staged;
  if (files.length > 0 && namesChange) throw new TrothError('name files or a change, not both', 'troth context --help');
  if (namesChange || (files.length === 0 && project.repository)) {
    const change = await openChange(project, request);
    return {
      snapshot: change.head,
      impact: await impactOfChange(project, change),
      focus: await focusOfChange(project, change),
      typed: [],
    };
  }
  const snapshot = await project.workTree();
  const { paths, focus } = await focusOfWords(project, snapshot, files);
  return { snapshot, impact: await impactOfPaths(project, snapshot, paths), focus, typed: paths };
}

/** No part of the context is given: a reader would take it for the whole. */
function refusal(code: string, message: string, fix: string | undefined, extra: object = {}): Result {
  return {
    data: { status: 'blocked', error_code: code, error: { message, fix }, ...extra },
    text: lines(`✗ ${message}`, fix && `  ${fix}`),
    exit: 1,
  };
}

export default singleVerb({
  summary: 'What a change must respect, in order of authority, each with its reason',
  example: 'troth context src/login.js:12 --budget 1000',
  options: {
    files: {
      type: 'paths',
      value: 'FILE',
      positional: true,
      help: 'what will change: files, folders, FILE:LINE, or the names of functions (default: the lines that have)',
    },
    staged: { type: 'flag', help: 'take the staged files' },
    base: { type: 'text', value: 'REV', help: 'take the files changed since the merge base with this revision' },
    head: { type: 'text', value: 'REV', help: 'up to this commit rather than the work tree; needs --base' },
    action: {
      type: 'text',
      value: 'NAME',
      help: `the kind of work, for doctrine: such as plan or review (default: ${DEFAULT_ACTION})`,
    },
    profile: { type: 'text', value: 'NAME', help: 'an agent profile of the doctrine' },
    tag: { type: 'texts', value: 'TAG', help: 'more knowledge tags than the paths and specs suggest' },
    budget: {
      type: 'number',
      value: 'TOKENS',
      help: `the most that the text may take (default: ${DEFAULT_TOKENS})`,
    },
  },
  async run(project, input) {
    const { files, action, profile, tag: tags, budget } = input;
    const subject = await openSubject(project, files, input);
    const context = await gatherContext(project, { ...subject, action, profile, tags }).catch((error) =>
      error instanceof ResolutionError ? error : Promise.reject(error),
    );
    if (context instanceof ResolutionError) return refusal(context.errorCode, context.message, context.fix);

    const fitted = fitToBudget(context, budget);
    if (!fitted.fits) {
      const { needed } = fitted;
      const message = `what this change must respect takes ${needed} tokens, and the budget is ${budget ?? DEFAULT_TOKENS}`;
      return refusal('over_budget', message, `Give --budget ${needed} or more, or name fewer files.`, {
        required_tokens: needed,
        budget: budget ?? DEFAULT_TOKENS,
      });
    }
    const { impact, functions, absent, notes } = context;
    return {
      data: {
        status: 'ok',
        files: impact.input_files,
        functions,
        downstream_files: impact.all_affected.length - impact.input_files.length,
        tokens: estimateTokens(fitted.text),
        budget: budget ?? null,
        items: fitted.shown.map(({ need, ...item }) => ({ ...item, required: need === 'required' })),
        cut: fitted.cut.map(({ section, id, title, why }) => ({ section, id, title, why })),
        absent,
        notes,
      },
      text: fitted.text,
    };
  },
});

runIfStarted(import.meta.url);
