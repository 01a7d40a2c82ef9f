import { type Meaning, partsIn } from '../../syntax/meaning.ts';

/** The places in a unit where an addition means something else than it does elsewhere. */
export interface Landmarks {
  /** The lists of steps whose failure is caught, or is just what a check expects. */
  readonly caught: ReadonlySet<Meaning>;
  /** The tests that are no part of another. */
  readonly wholeTests: ReadonlySet<Meaning>;
  /** The `parameters` of the functions that are declared by name, and so are called by test code. */
  readonly helpers: ReadonlySet<Meaning>;
}

const ofKind = (whole: Meaning, wanted: Meaning['kind']): Meaning[] => partsIn(whole, ({ kind }) => kind === wanted);

export function landmarksOf(whole: Meaning): Landmarks {
  const declarations = ofKind(whole, 'declare');
  const valuesOf = ({ binding }: Meaning): Meaning[] =>
    declarations.flatMap(({ parts: [name, value] }) => (binding && name?.binding === binding && value) || []);
  const subjects = ofKind(whole, 'check').flatMap(({ label, parts }) =>
    /throw|raise|reject|panic/i.test(label) ? parts.slice(0, 1).flatMap((part) => [part, ...valuesOf(part)]) : [],
  );
  const tried = ofKind(whole, 'attempt').flatMap(({ parts }) => parts.find(({ kind }) => kind === 'steps') ?? []);
  const isTest = ({ kind }: Meaning): boolean => kind === 'test';
  const functions = [whole, ...declarations.flatMap(({ parts }) => parts.slice(1))];
  return {
    caught: new Set([...subjects, ...tried].flatMap((part) => ofKind(part, 'steps'))),
    wholeTests: new Set(partsIn(whole, isTest, (part) => !isTest(part))),
    helpers: new Set(functions.flatMap(({ kind, parts }) => (kind === 'function' && parts[0]) || [])),
  };
}
