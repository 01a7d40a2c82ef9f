import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import type { Runner } from './runner.ts';

/** `main` is a test file that the project's command runs, `aside` one that it passes over, and `none` only looks like one. */
export type Claim = 'main' | 'aside' | 'none';

/** Whose a changed file is. One that serves both has a text for each side's product code with the other's harness. */
export type Ruling = 'product' | 'harness' | 'tests' | Readonly<Record<'base' | 'head', string>>;

/** What a runner knows of a project that starts it by code of its own. Its word goes before any name or sign. */
export interface Launcher {
  claimsIn(project: Project, snapshot: Snapshot): (file: string) => Claim | undefined;
  rulingsOn(project: Project, change: Change): Promise<Map<string, Ruling>>;
}

const launchersIn = perSnapshot((runners: readonly Runner[], { files }: Snapshot) =>
  runners.filter(({ launcher }) => launcher && [...files.keys()].some((path) => launcher.among.test(path))),
);

/** Gives the runner that has a claim on a file, if any does. */
export async function claimFinder(
  project: Project,
  snapshot: Snapshot,
  runners: readonly Runner[],
): Promise<(file: string) => { runner: Runner; claim: Claim } | undefined> {
  const finders = await Promise.all(
    launchersIn(runners, snapshot).map(async (runner) => ({
      runner,
      claimOn: (await runner.launcher?.load())?.claimsIn(project, snapshot),
    })),
  );
  return (file) => {
    for (const { runner, claimOn } of finders) {
      const claim = claimOn?.(file);
      if (claim) return { runner, claim };
    }
    return undefined;
  };
}

export async function rulingsOn(
  project: Project,
  change: Change,
  runners: readonly Runner[],
): Promise<Map<string, Ruling>> {
  const rulings = new Map<string, Ruling>();
  for (const { launcher } of launchersIn(runners, change.base))
    for (const [path, ruling] of (await (await launcher?.load())?.rulingsOn(project, change)) ?? [])
      rulings.set(path, ruling);
  return rulings;
}
