import type { Project } from '../repo/project.ts';

/** What a test file added to its last run: by its own tests, and as its share of the runner's start among so many files. */
type Time = readonly [own: number, share: number, among: number];

/** For a file that has never run here. */
const USUAL_SECONDS = 0.25;

const shelfOf = ({ cache }: Project) => cache.shelf<Time>('test-times');

/** `key` is that of a test file's inputs. */
export function secondsOf(project: Project, key: string): number {
  const [own, share] = shelfOf(project).get(key) ?? [USUAL_SECONDS, 0];
  return own + share;
}

/** Shares out the time that a run took on the clock. Its files may have run side by side. */
export function noteTimes(
  project: Project,
  files: readonly (readonly [key: string, own: number])[],
  wall: number,
): void {
  const shelf = shelfOf(project);
  const total = files.reduce((sum, [, own]) => sum + own, 0);
  const rounded = (seconds: number): number => Number(seconds.toFixed(3));
  for (const [key, own] of files) {
    const [, share = 0, among = 0] = shelf.get(key) ?? [];
    // A file that ran nearly alone bore all of a start, which it will not among many.
    const rest: [number, number] =
      files.length * 2 < among ? [share, among] : [rounded(Math.max(0, wall - total) / files.length), files.length];
    shelf.set(key, [rounded(own * Math.min(1, wall / (total || 1))), ...rest]);
  }
}
