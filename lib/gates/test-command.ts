import { stripVTControlCharacters } from 'node:util';
import { groupBy, sortedUnique } from '../base/collections.ts';
import type { Finding, Judgment } from '../base/finding.ts';
import { joinPath } from '../base/paths.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { ProgramResult, Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { noReport } from '../runners/shared/reports.ts';
import { timeLimit } from '../runs/batch.ts';
import { COMMAND_NOT_FOUND, runSteps } from '../runs/build.ts';
import { withBuildCopy } from '../runs/copy/checkout.ts';
import type { Observation } from '../runs/observe.ts';
import type { Step } from '../runs/script-steps.ts';
import { type WholeSteps, wholeSteps } from '../runs/whole-steps.ts';
import { heldTo } from './past-runs.ts';

const LAST_LINES = 15;
const keyOf = ({ folder, line }: Step): string => `${folder}\0${line}`;
const distinct = (steps: readonly Step[]): Step[] => [...new Map(steps.map((step) => [keyOf(step), step])).values()];

/** Each step is judged alone, so that one that was red before hides no other. They run in a copy, since some write. */
async function failures(
  project: Project,
  snapshot: Snapshot,
  preparing: readonly Step[],
  steps: readonly Step[],
): Promise<Map<Step, ProgramResult>> {
  const seconds = timeLimit(await readSettings(project, snapshot));
  return withBuildCopy(project, snapshot, async (root, runProgram) => {
    const failed = new Map<Step, ProgramResult>();
    const run = (some: readonly Step[]) => runSteps({ ...project, runProgram }, root, some, seconds);
    await run(preparing);
    for (const step of steps) {
      const { result } = (await run([step])) ?? {};
      const output = `${result?.stdout}\n${result?.stderr}`.replaceAll(`${root}/`, '');
      if (result) failed.set(step, { ...result, stdout: stripVTControlCharacters(output), stderr: '' });
    }
    return failed;
  });
}

function findingOf({ command, folder }: Step, result: ProgramResult, words: string): Finding {
  const about = { gate: 'behaviors', rule: 'test-command-failed' };
  const name = `\`${command}\`${folder && ` in ${folder}`}`;
  if (result.outcome !== 'exited') {
    const { failure, detail, fix } = noReport(name, result);
    return { ...about, unverified: true, message: failure, detail, fix };
  }
  const lines = result.stdout.split('\n').filter((line) => line.trim() !== '');
  return {
    ...about,
    message: `${words} at ${name}`,
    detail: lines.slice(-LAST_LINES),
    fix: `Mend what it reports. To see all of it, run: ${folder && `cd ${folder} && `}${command}`,
  };
}

function unrunNotes(steps: readonly Step[]): string[] {
  return [...groupBy(steps, ({ folder }) => joinPath(folder, 'package.json'))].map(([manifest, own]) => {
    const commands = sortedUnique(own.map(({ command }) => `\`${command}\``));
    return `not run, though the test script of ${manifest} does: ${commands.join(', ')}`;
  });
}

/** What the test command asks beyond passing tests must hold too, if it held at the base. */
export async function judgeTestCommand(
  project: Project,
  change: Change,
  packages: readonly WholeSteps[],
  words = "the tests pass, but the project's test command fails",
): Promise<Judgment> {
  const [preparing, judging] = [
    distinct(packages.flatMap((each) => each.preparing)),
    distinct(packages.flatMap((each) => each.judging)),
  ];
  const unrun = packages.flatMap((each) => each.unrun);
  if (judging.length === 0 || !project.repository) return { findings: [], notes: unrunNotes([...judging, ...unrun]) };
  const first = await failures(project, change.head, preparing, judging);
  const missing = judging.filter((step) => first.get(step)?.exitCode === COMMAND_NOT_FOUND);
  const red = [...first].filter(([step]) => !missing.includes(step));
  const base = heldTo(project, change);
  // A report needs the run before it, so the steps always run together.
  const rerun = (snapshot: Snapshot) => failures(project, snapshot, preparing, judging);
  const before =
    red.length === 0 || change.paths.size === 0 ? first : base.files.size > 0 ? await rerun(base) : undefined;
  const broken = red.filter(([step, { outcome }]) => outcome !== 'exited' || !before?.has(step));
  const second = broken.some(([, { outcome }]) => outcome === 'exited') ? await rerun(change.head) : first;
  return {
    findings: broken.filter(([step]) => second.has(step)).map(([step, result]) => findingOf(step, result, words)),
    notes: [
      ...red
        .filter(([step]) => !second.has(step) || !broken.some(([each]) => each === step))
        .map(([step]) => {
          const how = second.has(step) ? 'fails, as it does at the base' : 'failed once and then passed';
          return `\`${step.command}\` of the project's test command ${how}`;
        }),
      ...unrunNotes([...missing, ...unrun]),
    ],
  };
}

/** The type checker, linter and coverage threshold of the project's test command. They judge the whole, so only `all` runs them. */
export async function beyondTests(
  project: Project,
  change: Change,
  seen: ReadonlyMap<Behavior, Observation>,
  { all, mayRun }: { readonly all: boolean; readonly mayRun: boolean },
): Promise<Judgment> {
  const packages = await wholeSteps(project, change.head, seen);
  if (all) return mayRun ? judgeTestCommand(project, change, packages) : { findings: [], notes: [] };
  const note = 'the coverage threshold needs the whole suite, so only `troth check --all` checks it';
  return { findings: [], notes: packages.some(({ hasThreshold }) => hasThreshold) ? [note] : [] };
}
