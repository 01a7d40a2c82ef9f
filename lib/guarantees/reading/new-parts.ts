import type { Meaning } from '../../syntax/meaning.ts';
import type { Unit } from '../../syntax/outline.ts';
import type { GuardedPart } from '../part.ts';
import { CLEANS_UP, definesUnused, isNewSpec, judgeAddition } from './additions.ts';
import { onlyCleansUp } from './clean-up.ts';
import { type Around, type Edit, isDoubt, NEW_CASE, UNCHANGED, worstOf } from './edit.ts';
import { isSkippingSuite } from './excuses.ts';
import { declaredValues } from './hazards.ts';
import { namedByHints } from './hints.ts';
import { type Explained, type Inquiry, isOpen } from './inquiry.ts';
import { membersOfNewClasses } from './new-classes.ts';
import { declares, isHook, namedBy, namesOf, roleOf, usesOf, wordsOf } from './part-names.ts';
import { relaysAmong } from './relays.ts';
import { isUnasked } from './routes.ts';
import { judgeNewDefinition } from './step-definitions.ts';
import { judgeNewRows } from './tables.ts';
import { isBackPort } from './writes.ts';

/** `isForNewSteps` says that only added steps name it. */
function judgeNewPart(
  part: GuardedPart,
  meaning: Meaning | undefined,
  isForNewSteps: boolean,
  hasNewChecks: boolean,
  around: Around,
): Edit {
  if (part.what === 'its snapshot' && hasNewChecks) return { verdict: 'stronger', evidence: 'a snapshot was added' };
  // A method of a suite that its runner finds by name, or a spec that registers itself.
  if (meaning?.kind === 'test' && (roleOf(part) === 'declaration' || isNewSpec(meaning))) return NEW_CASE;
  if ((isForNewSteps && !part.node?.unit?.fixture) || part.node?.unit?.isInert) return UNCHANGED;
  if (meaning && definesUnused(meaning, around)) return UNCHANGED;
  const values = meaning && declaredValues(meaning);
  const hazard =
    meaning &&
    values &&
    worstOf([
      judgeAddition(
        { step: meaning, following: [], siblings: [], endsTest: false },
        { ...around, isOld: (binding) => !values.has(binding), valueOf: (binding) => values.get(binding) },
      ),
    ]);
  if (isSkippingSuite(part, meaning))
    return { verdict: 'weaker', evidence: 'a suite around it is skipped, retried or expected to fail' };
  if (hazard?.verdict === 'weaker' && (roleOf(part) === 'effect' || isForNewSteps)) return hazard;
  if (roleOf(part) === 'effect' && meaning?.kind === 'check' && hazard?.verdict === 'stronger') return hazard;
  const isIdleRoute = meaning?.kind === 'route' && isUnasked(meaning, around.says);
  if ((isForNewSteps || isIdleRoute) && hazard && !isDoubt(hazard)) return UNCHANGED;
  return { verdict: 'unknown', evidence: `${part.what} was added, or now leads elsewhere` };
}

/** A part that was added whole is free only if it changes no old step. */
export function judgeNewParts(inquiry: Inquiry): Explained[] {
  const { old, latest, added, outer, oldNames, explained, newMeaning, around } = inquiry;
  const come = added.filter((part) => isOpen(inquiry, part));
  const newCases = come.filter(
    (part) => /^(declaration|effect)$/.test(roleOf(part) ?? '') && newMeaning(part.node)?.kind === 'test',
  );
  const cleanUps = come.filter((part) => {
    const hook = isHook(part) ? newMeaning(part.node) : undefined;
    return !!hook && onlyCleansUp(hook, around);
  });
  const backPorts = come.filter((part) => roleOf(part) === 'effect' && isBackPort(newMeaning(part.node), around));
  const isOld = (name: string): boolean => oldNames.has(name) || [...outer.values()].includes(name);
  // A method that goes with no type may take the place of any that has its name.
  const takesCalls = (part: GuardedPart): boolean =>
    part.node?.unit?.amends === undefined &&
    old.parts.flatMap(usesOf).some((use) => use[0] === '.' && namesOf(part).includes(use));
  // An import gives a name to its own file alone, so it takes nothing from a file whose parts are all new.
  const isApart = (part: GuardedPart): boolean =>
    roleOf(part) === 'import' && latest.parts.every((other) => other.file !== part.file || come.includes(other));
  // Nor does it take a name from other files that import it for themselves. A fixture is found across files.
  const isOthersOwn = (name: string, part: GuardedPart): boolean => {
    const importers = old.parts.flatMap((each) =>
      roleOf(each) === 'import' && declares([each], name) ? each.file : [],
    );
    const naming = old.parts.filter((each) => [...namesOf(each), ...wordsOf(each)].includes(name));
    return (
      roleOf(part) === 'import' &&
      naming.length > 0 &&
      naming.every(
        ({ file, node }) => file !== part.file && importers.includes(file) && !node?.unit?.requests?.includes(name),
      )
    );
  };
  const members = membersOfNewClasses(inquiry, isOld);
  const newRows = new Map(come.map((part) => [part, judgeNewRows(inquiry, part)]));
  const forNewSteps = namedBy(
    [
      ...members.keys(),
      ...come.filter((part) => newRows.get(part)),
      ...explained.flatMap(({ current }) => current ?? []),
      ...newCases,
      ...cleanUps,
      ...backPorts,
      ...come.filter(({ node }) => node?.unit?.isInert),
    ],
    come.filter(
      (part) =>
        (isApart(part) && !old.parts.some(({ file }) => file === part.file)) ||
        !(namesOf(part).some((name) => isOld(name) && !isOthersOwn(name, part)) || takesCalls(part)),
    ),
  );
  for (const [part, isHarmless] of members) forNewSteps[isHarmless ? 'add' : 'delete'](part);
  const hasNewChecks = explained.some(({ verdict }) => verdict === 'stronger');
  // A language may list a hook a second time, as the mark of the framework that calls it.
  const isMarkOf = ({ file, line }: GuardedPart, part: GuardedPart): boolean =>
    part.file === file && part.line === line && isHook(part) && !newMeaning(part.node);
  // To import a module of a package is to import the package.
  const isImplied = ({ file, node }: GuardedPart): boolean => {
    const [{ specifier = '', name = '' } = {}] = node?.unit?.role === 'import' ? (node.unit.modules ?? []) : [];
    const isBelow = ({ declares = [] }: Unit): boolean => declares.some((each) => each.startsWith(`${specifier}.`));
    return (
      name === '*' &&
      node?.unit?.declares?.[0] === specifier &&
      !!inquiry.sides.before.outline(file)?.units.some(isBelow)
    );
  };
  const idle = [...relaysAmong(inquiry, come), ...namedByHints(inquiry), ...come.filter(isImplied), ...backPorts];
  function editOf(part: GuardedPart): Edit {
    if (idle.includes(part)) return UNCHANGED;
    const ofRows = newRows.get(part);
    if (ofRows) return ofRows;
    if (cleanUps.some((hook) => hook === part || isMarkOf(hook, part))) return CLEANS_UP;
    return part.node?.unit?.stepPatterns && forNewSteps.has(part)
      ? judgeNewDefinition(part, newMeaning(part.node), [old, latest], around)
      : judgeNewPart(part, newMeaning(part.node), forNewSteps.has(part), hasNewChecks, around);
  }
  return come.map((part) => ({ ...editOf(part), current: part }));
}
