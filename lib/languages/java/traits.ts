import type { Unit } from '../../syntax/outline.ts';

export interface JavaUnit extends Unit {
  /** For a class, the types that it extends or implements. */
  readonly bases?: readonly string[] | undefined;
  /** For a class, set if a runner may report tests of it that have no method of their own in this file. */
  readonly hasUnlisted?: true | undefined;
  /** For an import, set if its name most likely comes from elsewhere. It counts only where it leads to test code. */
  readonly isSpare?: true | undefined;
  /** What it calls on any receiver, each with its number of arguments: `add/2`, `new/0`. A `*` stands for any number. */
  readonly invokes?: readonly string[] | undefined;
  /** For a member that runs only where a call names it, its own entry in such a list. Empty for a field or a class. */
  readonly signature?: string | undefined;
  /** Set on a field that each test gets anew, with the object of its class. */
  readonly isSetAnew?: true | undefined;
  /** Set on such a member if code may find it by reflection, as it does a bean's getter. */
  readonly isExposed?: true | undefined;
}
