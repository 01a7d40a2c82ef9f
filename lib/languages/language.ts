import type { ImportReader } from './imports.ts';

/** All that is known of one language. Every hook loads this object, so a heavy member is a function that imports it. */
export interface Language {
  readonly name: string;
  /** Its extensions, each with the name that the graph reports for it. */
  readonly extensions: Readonly<Record<string, string>>;

  /** How the built-in backend reads its imports. */
  imports?(): Promise<ImportReader>;
}
