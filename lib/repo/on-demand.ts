import type { Module, Schemas } from '../../schemas/index.ts';
import type { Project } from './project.ts';

// For code that cannot wait, and learns only as it goes which files it reads, as a resolver does.

class NotLoaded extends Error {}

const loaded = new Map<string, unknown>();

/** A format, for use on a cache miss within `withFormats`. */
export function formatNow<F extends keyof Schemas>(name: F): Module<F> {
  if (!loaded.has(name)) throw new NotLoaded(name);
  return loaded.get(name) as Module<F>;
}

/** Runs `work`, and again from its start each time that it asks for a format that must first be loaded. */
export async function withFormats<T>(project: Project, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof NotLoaded)) throw error;
    loaded.set(error.message, await project.schemas[error.message as keyof Schemas]());
    return withFormats(project, work);
  }
}
