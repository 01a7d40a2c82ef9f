import type { Unit } from '../../../syntax/outline.ts';

/** What a unit of Rust has beyond any other. */
export interface Traits {
  /** The `cfg`s on a test or a module that may keep it from being built. */
  readonly conditions?: readonly string[] | undefined;
  /** For a method, or a test that is only some of the arguments of a macro: the offset of the `impl` or the call. */
  readonly within?: number | undefined;
}

export const conditionsOf = (unit: Unit & Traits): readonly string[] => unit.conditions ?? [];
