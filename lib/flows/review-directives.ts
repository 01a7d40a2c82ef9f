import { TrothError } from '../base/errors.ts';
import { oneLine } from '../base/output/words.ts';
import { nameOf } from '../base/paths.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { hasGraph, loadDoctrine } from '../skills/doctrine/load.ts';
import { kindOf, urnsOfKind } from '../skills/doctrine/model.ts';
import { brief, detailsOf } from '../skills/doctrine/render.ts';
import { findAction } from '../skills/doctrine/resolve.ts';
import { requireValid } from '../skills/doctrine/validate.ts';
import { type Directives, ofDirective } from '../skills/governance/statements.ts';

const ACTION = 'review';

async function read(project: Project, snapshot: Snapshot): Promise<Directives> {
  const doctrine = await loadDoctrine(project, snapshot);
  if (!hasGraph(doctrine) && doctrine.own.folder.names.length === 0) return { statements: [], notes: [] };
  const { graph, own } = requireValid(project, doctrine);
  if (!urnsOfKind(graph, 'action').some((urn) => nameOf(urn.replace(':', '/')).toLowerCase() === ACTION))
    return { statements: [], notes: [`the doctrine has no "${ACTION}" action, so no directive is judged`] };
  // At depth 0 nothing is merely suggested.
  const { guidance, notes } = await brief(project, doctrine, { action: findAction(doctrine, ACTION), depth: 0 });
  const statements = guidance
    .filter(({ urn }) => kindOf(urn) === 'directive')
    .map((one) => ofDirective(one.urn, one.label ?? '', one.file ?? own.folder.path, detailsOf(one)));
  return { statements, notes };
}

/** The directives that the doctrine binds a review to, as statements that governance can judge a change against. */
export async function reviewDirectives(project: Project, snapshot: Snapshot): Promise<Directives> {
  try {
    return await read(project, snapshot);
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    const failure = `the directives could not be read: ${oneLine(error.message)}; see troth doctrine check`;
    return { statements: [], notes: [], failure };
  }
}
