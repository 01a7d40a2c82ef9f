/** A path as some code spells it, with what is needed to follow it from there. An outline keeps it as one text. */
export interface Written {
  readonly scope: string;
  readonly path: readonly string[];
  /** The globs that its own function imports. */
  readonly globs: readonly (readonly string[])[];
}

/** The scope of a doc test, which is a crate of its own and sees nothing of its file. */
export const EXAMPLE_SCOPE = '///';

export const spellSpecifier = ({ scope, path, globs }: Written): string =>
  [scope, ...[path, ...globs].map((each) => each.join('::'))].join(' ');

export function readSpecifier(specifier: string): Written {
  const [scope = '', ...paths] = specifier.split(' ');
  const [path = [], ...globs] = paths.map((each) => each.split('::'));
  return { scope, path, globs };
}
