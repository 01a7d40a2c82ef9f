import type { Project } from '../lib/repo/project.ts';
import type { Io } from '../scripts/support/cli/command.ts';

/** Gets the arguments that git passed, and gives the exit code. */
export type Hook = (project: Project, args: readonly string[], io: Io) => Promise<number>;
