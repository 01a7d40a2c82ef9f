import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { didYouMean } from '../../base/output/closest.ts';
import type { Word } from '../../base/vocabulary/knowledge.ts';
import type { Project } from '../../repo/project.ts';
import { readForEdit } from '../../repo/snapshot.ts';
import { compile } from './compile.ts';
import { graphPath, saveKnowledgeGraph } from './graph-file.ts';
import { writeKnowledgeFile } from './place.ts';
import { readSources, type Sources } from './sources.ts';

type Status = Word<'NodeStatus'>;

interface Transition {
  readonly id: string;
  readonly file: string;
  readonly from: Status;
  readonly status: Status;
  /** Why nothing changed, when the rules forbid it. */
  readonly refused?: string | undefined;
}

/** Other nodes may be broken: this is also the command that mends a node which an agent made established. */
function plan(sources: Sources, id: string, to: Status): Transition {
  const { nodes } = compile(sources);
  const node = nodes.get(id);
  if (!node) {
    const fix = sources.violations.length > 0 ? 'troth knowledge audit' : 'troth knowledge status';
    throw new TrothError(`no readable node has the id ${id}${didYouMean(id, nodes.keys())}`, fix);
  }
  const { file, status: from, origin, written } = node;
  const refuse = (refused: string): Transition => ({ id, file, from, status: from, refused });
  if (origin === 'global') return refuse(`${id} is in the vault, which only a person edits`);
  if (!written) return refuse(`${id} is generated, so it has no life cycle`);
  if (to === 'established' && from !== 'tentative')
    return refuse(`${id} is ${from}, and only a tentative node can be promoted`);
  return { id, file, from, status: to };
}

/** Changes a local node's status. An agent's node that a person has judged becomes `hybrid`, and so still compiles in AKMS. */
export async function setStatus(
  project: Project,
  id: string,
  to: Status,
  vault: string | undefined,
): Promise<Transition> {
  const { setWord } = await project.schemas['knowledge-node']();
  const sources = await readSources(project, vault);
  const transition = plan(sources, id, to);
  if (transition.refused) return transition;
  const { file } = transition;
  const { place } = sources;
  const text = setWord(readForEdit(sources.snapshots.local, file), 'status', to);
  writeKnowledgeFile(
    place,
    file,
    sources.local.records.get(file)?.source === 'agent' ? setWord(text, 'source', 'hybrid') : text,
  );
  const after = await readSources(project, vault);
  if (after.local.records.get(file)?.status !== to)
    throw new TrothError(`could not change "status" in ${file}`, 'Edit it by hand.');
  if (after.violations.length === 0 && existsSync(join(place.root, graphPath(place))))
    saveKnowledgeGraph(compile(after));
  return transition;
}
