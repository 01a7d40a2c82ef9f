import { TrothError } from '../../base/errors.ts';
import { oneLine } from '../../base/output/words.ts';
import { hasGraph, loadDoctrine } from '../../skills/doctrine/load.ts';
import { idOf, kindOf } from '../../skills/doctrine/model.ts';
import { brief, detailsOf, type Guidance } from '../../skills/doctrine/render.ts';
import { DEFAULT_DEPTH, findAction, findProfile } from '../../skills/doctrine/resolve.ts';
import { requireValid } from '../../skills/doctrine/validate.ts';
import type { Gathered, Item, Subject } from './item.ts';

export const DEFAULT_ACTION = 'implement';

export interface Work {
  readonly action: string | undefined;
  readonly profile: string | undefined;
}

const isDirective = ({ urn }: Guidance): number => Number(kindOf(urn) === 'directive');

function toItem(guidance: Guidance): Item {
  const { urn, label = '', relation, via } = guidance;
  const verbs = { scope: 'for', profile: 'for', requires: 'required by', suggests: 'suggested by' };
  return {
    id: urn,
    title: label,
    why: `${verbs[relation]} ${idOf(via)}`,
    need: relation === 'suggests' ? 'far' : 'near',
    details: detailsOf(guidance),
  };
}

async function gather({ project, snapshot }: Subject, work: Work): Promise<Gathered> {
  const doctrine = await loadDoctrine(project, snapshot);
  if (!hasGraph(doctrine) && doctrine.own.folder.names.length === 0) return { items: [], notes: [], isAbsent: true };
  requireValid(project, doctrine);
  const action = findAction(doctrine, work.action ?? DEFAULT_ACTION);
  const profile = work.profile && findProfile(doctrine.graph, work.profile);
  const { guidance, guidelines, notes } = await brief(project, doctrine, { action, profile, depth: DEFAULT_DEPTH });
  const free: Item[] = guidelines
    ? [{ id: 'guidelines', title: '', why: `for ${idOf(action)}`, need: 'near', details: guidelines.split(/\n+/) }]
    : [];
  return {
    items: [...guidance.toSorted((a, b) => isDirective(b) - isDirective(a)).map(toItem), ...free],
    notes,
    isAbsent: false,
  };
}

/** Doctrine that was asked for by name must be there. Otherwise its failure only narrows the answer. */
export async function gatherDoctrine(subject: Subject, work: Work): Promise<Gathered> {
  try {
    return await gather(subject, work);
  } catch (error) {
    if (!(error instanceof TrothError) || work.action || work.profile) throw error;
    return { items: [], notes: [`doctrine is left out: ${oneLine(error.message)}`], isAbsent: false };
  }
}
