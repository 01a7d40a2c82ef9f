import { perObject } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import type { Project } from '../../repo/project.ts';
import { readSettings, SETTINGS_FILE } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { overlaid } from '../copy/overlay.ts';
import { RECENT_RUNS, STORED_RUNS } from '../memory.ts';

const OF_THE_HEAD = ['test-usage', 'flaky-tests', 'test-times'];

/** Judging one edit may run its file several times, which is worth saying once. */
const saidTo = perObject((_progress: Project['progress']) => new Set<string>());

function apart(project: Project, shelves: readonly string[], purpose: string): Project {
  const { cache } = project;
  const shelf = <T>(name: string) => cache.shelf<T>(shelves.includes(name) ? `replay-${name}` : name);
  const progress = (message: string): void => {
    const [line, said] = [`${message}, ${purpose}`, saidTo(project.progress)];
    if (!said.has(line)) project.progress(line);
    said.add(line);
  };
  return { ...project, cache: { ...cache, shelf }, progress };
}

/** For runs of the base, which the commit before may have stored. They say nothing of what today's tests use. */
export const forBase = (project: Project): Project => apart(project, OF_THE_HEAD, 'as things were before this change');

/** For runs of a mix of two sides, which must not take the place of a real one. */
export const forMix = (project: Project): Project =>
  apart(project, [...OF_THE_HEAD, STORED_RUNS, RECENT_RUNS], 'to judge the edits to tests');

/** Unreadable settings at the base must not block the commit that mends them. */
export async function withReadableSettings(project: Project, snapshot: Snapshot): Promise<Snapshot> {
  try {
    await readSettings(project, snapshot);
    return snapshot;
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    return overlaid(snapshot, new Map([[SETTINGS_FILE, undefined]]));
  }
}
