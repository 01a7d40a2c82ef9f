import { TrothError } from '../../../base/errors.ts';
import { didYouMean } from '../../../base/output/closest.ts';
import type { Answer } from '../../../base/vocabulary/answers.ts';
import type { LineRange } from '../../../findings/anchor.ts';
import { spawnGit } from '../../../repo/git/git.ts';
import type { Project } from '../../../repo/project.ts';
import { filesUnder } from '../../../repo/snapshot.ts';
import { isDirective, isRecord, requireStatement } from '../statements.ts';
import { LOG_FILES, type Subject } from './log.ts';
import {
  answerThread,
  type Ledger,
  type Place,
  planAnswer,
  planRaise,
  type Raised,
  type Remark,
  type Step,
  threadsAt,
  unamended,
  writeSteps,
} from './record.ts';

/** A finding as a person names it. */
export interface Named {
  readonly subject: Subject;
  readonly paths: readonly string[];
  readonly lines: string | undefined;
}

interface Written {
  readonly steps: readonly Step[];
  readonly warnings: readonly string[];
}

function parseLines(typed: string | undefined): LineRange | undefined {
  if (typed === undefined) return undefined;
  const [, first, last = first] = /^\s*(\d+)\s*(?:(?:[-–:,]|\.\.)\s*(\d+))?\s*$/.exec(typed) ?? [];
  if (!(Number(first) >= 1 && Number(last) >= Number(first)))
    throw new TrothError(`--lines must be a line or a range such as 40-44, not "${typed}"`);
  return { first: Number(first), last: Number(last) };
}

function checkSubject({ known, directives }: Ledger, { check, against, spec }: Subject): void {
  if (isDirective(against) && directives?.failure) throw new TrothError(directives.failure);
  const sides = [against, ...(spec === undefined ? [] : [spec])].map((id) => requireStatement(known, id));
  const [broken, changed] = sides;
  const retired = sides.find(({ standing }) => standing === 'retired');
  if (retired) throw new TrothError(`${retired.id} is retired, so nothing can contradict it`);
  if (against === spec) throw new TrothError('--spec and --against must name two records');
  if (changed && !isRecord(changed))
    throw new TrothError('--spec takes a spec or an ADR; give a principle as --against');
  if (check === 'principles' && broken && isRecord(broken))
    throw new TrothError(`${against} is not a principle`, `troth drift raise --item ${against} …`);
  if (check === 'drift' && broken && !isRecord(broken))
    throw new TrothError('--item takes the id of an ADR or a spec', 'troth adr list');
}

/** A file that git once had may be flagged for its deletion. Any other missing path is a mistake. */
function checkPath(project: Project, { snapshot }: Ledger, path: string): void {
  if (snapshot.files.has(path)) return;
  if (filesUnder(snapshot, path).length > 0) throw new TrothError(`${path || '.'} is a folder; name the files in it`);
  const history = project.repository && spawnGit(project.repository, ['rev-list', '-1', 'HEAD', '--', path]);
  if (history?.status === 0 && history.stdout.length > 0) return;
  throw new TrothError(`${path} does not exist, or git ignores it${didYouMean(path, snapshot.files.keys())}`);
}

function toPlaces({ subject, paths, lines: typed }: Named): Place[] {
  const lines = parseLines(typed);
  if (lines && paths.length !== 1) throw new TrothError('--lines needs exactly one file in --paths');
  return paths.length === 0 ? [{ subject }] : [...new Set(paths)].map((path) => ({ subject, path, lines }));
}

function remarkOf({ date, reason, commit, ref }: Remark): Remark {
  if (/^[\s.…]*$/.test(reason)) throw new TrothError('--reason must say why');
  return { date, reason: reason.trim(), commit, ref };
}

async function write(project: Project, ledger: Ledger, steps: readonly Step[]): Promise<Written> {
  writeSteps(project, ledger, steps);
  const { files } = await project.workTree();
  const hidden = steps.map(({ subject }) => LOG_FILES[subject.check]).find((file) => !files.has(file));
  if (hidden)
    throw new TrothError(`git ignores ${hidden}, so no check can see what it holds`, `git add --force ${hidden}`);
  return { steps, warnings: [...ledger.warnings, ...unamended(ledger, steps)] };
}

export async function raiseAt(
  project: Project,
  ledger: Ledger,
  named: Named,
  remark: Remark,
): Promise<Written & { raised: Raised[] }> {
  checkSubject(ledger, named.subject);
  if (named.paths.length === 0 && named.subject.check !== 'contradictions')
    throw new TrothError('--paths is required: the files with the flagged code');
  for (const path of named.paths) checkPath(project, ledger, path);
  const raised = toPlaces(named).map((place) => planRaise(ledger, place, remarkOf(remark)));
  const steps = raised.flatMap((one) => one.steps);
  return { raised, ...(await write(project, ledger, steps)) };
}

export async function resolveAt(
  project: Project,
  ledger: Ledger,
  named: Named,
  verdict: Answer,
  remark: Remark,
): Promise<Written> {
  const steps = toPlaces(named).flatMap((place) => {
    // A finding that is in the log can be answered even after its statement or its file has gone.
    if (threadsAt(ledger, place).length === 0) {
      checkSubject(ledger, place.subject);
      if (place.path !== undefined) checkPath(project, ledger, place.path);
    }
    return planAnswer(ledger, place, verdict, remarkOf(remark));
  });
  return write(project, ledger, steps);
}

export async function resolveById(
  project: Project,
  ledger: Ledger,
  ids: readonly string[],
  lines: string | undefined,
  verdict: Answer,
  remark: Remark,
): Promise<Written> {
  const known = ledger.threads.map(({ id }) => id);
  const steps = [...new Set(ids)].map((typed) => {
    const thread = ledger.threads.find(({ id }) => id.toLowerCase() === typed.toLowerCase());
    if (!thread) throw new TrothError(`there is no finding ${typed}${didYouMean(typed, known)}`, 'troth review --open');
    return answerThread(ledger, thread, verdict, remarkOf(remark), parseLines(lines));
  });
  return write(project, ledger, steps);
}
