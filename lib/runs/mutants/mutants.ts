import { perObject } from '../../base/collections.ts';
import { lineFinder } from '../../base/line-ends.ts';
import { testsOf } from '../../languages/languages.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { MUTATION_KINDS, type Mutation, type Runtime } from '../../syntax/mutation.ts';
import { treeOf } from '../source-trees.ts';

export interface Mutant extends Mutation {
  /** The same wherever its file has the same text. */
  readonly id: string;
  readonly file: string;
  /** For one that need not be on while the tests load, the mutant whose switch it shares. */
  readonly lateOf?: Mutant;
  /** Its place among the mutants of that file. */
  readonly ordinal: number;
  readonly line: number;
  readonly endLine: number;
  /** What it changes, as a person would say it. */
  readonly from: string;
  readonly to: string;
}

/** A longer file was not written by hand. */
const MAX_CHARACTERS = 500_000;

const NO_RUNTIME: Runtime = { probe: String, read: () => undefined, add() {} };

export const canMutate = (file: string): boolean =>
  !!testsOf(file).instrumenter && !testsOf(file).generatedFile?.test(file);

const listed = perObject((_: Project) => new Map<string, Promise<readonly Mutant[] | undefined>>());

async function list(project: Project, snapshot: Snapshot, file: string): Promise<Mutant[] | undefined> {
  const [instrumenter, tree] = [
    await testsOf(file).instrumenter?.(),
    await treeOf(project, snapshot, file, { isWhole: true }),
  ];
  if (!instrumenter || !tree || tree.text.length > MAX_CHARACTERS) return undefined;
  const [lineOf, mutants] = [lineFinder(tree.text), [] as Mutant[]];
  const add = (mutation: Mutation): undefined => {
    const { start, end, put, gist: [from, to] = [tree.text.slice(start, end), put === ';' ? '' : put] } = mutation;
    const ordinal = mutants.length;
    mutants.push({
      ...mutation,
      id: `${file}:${ordinal}`,
      file,
      ordinal,
      line: lineOf(start),
      endLine: lineOf(end),
      from,
      to,
    });
  };
  instrumenter.product(tree, file, add, NO_RUNTIME);
  return mutants;
}

/** Every mutant of a file. Nothing, if it does not parse or is too long. */
export async function mutantsIn(
  project: Project,
  snapshot: Snapshot,
  file: string,
): Promise<readonly Mutant[] | undefined> {
  const [known, key] = [listed(project), `${snapshot.files.get(file)} ${file}`];
  if (!known.has(key)) known.set(key, list(project, snapshot, file));
  return known.get(key);
}

export const rankOf = ({ kind }: Mutant): number => MUTATION_KINDS.indexOf(kind);
