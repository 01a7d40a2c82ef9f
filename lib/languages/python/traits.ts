import type { Unit } from '../../syntax/outline.ts';

export interface PythonUnit extends Unit {
  /** The classes that a class extends. */
  readonly bases?: readonly string[] | undefined;
  /** For a pytest-bdd test, the title of the scenario that it runs. */
  readonly scenario?: string | undefined;
}
