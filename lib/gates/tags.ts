import { groupBy } from '../base/collections.ts';
import type { Finding } from '../base/finding.ts';
import { isFeature, isUnwritten, LINK_TAG, SCAFFOLD_MARK } from '../languages/gherkin/features.ts';
import { findTests } from '../languages/locator.ts';
import type { Behavior, Specs } from '../records/specs.ts';
import { hasTag, inheritedTags, type Outline, testCases } from '../syntax/outline.ts';

// A spec leads to a scenario by its locator, and the scenario leads back by its tags.

export type Fault = readonly [rule: string, message: string, fix: string];

export function isFeatureFile(path: string): boolean {
  return isFeature(path) && !/(^|\/)(node_modules|testdata|_*fixtures_*)\//.test(path);
}

/** A file with no link tag at all was adopted as it stood, and is linked by slugs alone. */
export function tagFault({ id, spec, state, test }: Behavior, outline: Outline): Fault | undefined {
  const { file = '', fragment } = test ?? {};
  if (!isFeature(file)) return undefined;
  const scenarios = fragment === undefined ? testCases(outline) : findTests(outline, fragment);
  const isTagged = outline.units.some((unit) => unit.tags?.some((tag) => LINK_TAG.test(tag)));
  const own = scenarios.filter(({ unit }) => hasTag(unit, id));
  const carries = (tag: string): boolean =>
    scenarios.some(({ unit }) => inheritedTags(outline, unit).some((each) => each.toUpperCase() === `@${tag}`));
  if (scenarios.length === 0) return undefined;
  if (isTagged && !carries(id))
    return [
      'missing-reverse-tag',
      `its scenario in ${file} lacks the tag @${id}`,
      `Add @${id} above ${file}:${scenarios[0]?.unit.line}`,
    ];
  if (isTagged && !carries(spec.id))
    return [
      'missing-spec-tag',
      `the feature in ${file} lacks the tag @${spec.id}`,
      `Add @${spec.id} above its "Feature:" line.`,
    ];
  const unwritten = (own.length > 0 ? own : scenarios).find(({ unit }) => isUnwritten(unit));
  if (state !== 'accepted' || !unwritten) return undefined;
  return [
    'accepted-but-scaffold',
    `it is accepted, but its scenario at ${file}:${unwritten.unit.line} still holds ${SCAFFOLD_MARK}`,
    `Write its steps and remove that comment, or:  troth spec set-state ${id} confirmed`,
  ];
}

/** The tags that lead to no spec, to no behavior, or to a behavior whose test is in another file. */
export function orphanTags({ specs, behaviors, problems }: Specs, outlines: ReadonlyMap<string, Outline>): Finding[] {
  // With a spec unread, any tag could be its.
  if (problems.length > 0) return [];
  const byId = groupBy(behaviors, ({ id }) => id);
  function faultOf(id: string, file: string): [rule: string, message: string] | undefined {
    if (id.startsWith('SPEC'))
      return specs.some((spec) => spec.id === id) ? undefined : ['orphan-spec-tag', `@${id} names no spec`];
    const named = byId.get(id);
    if (!named) return ['orphan-behavior-tag', `@${id} names no behavior`];
    if (named.some(({ test, state }) => !test || test.file === file || state === 'deprecated')) return undefined;
    return ['orphan-behavior-tag', `@${id} names a behavior whose test is in ${named[0]?.test?.file}`];
  }
  return [...outlines].flatMap(([file, { units }]) =>
    units.flatMap(({ tags = [], line }) =>
      tags.flatMap((tag) => {
        const [rule, message = ''] = (LINK_TAG.test(tag) && faultOf(tag.slice(1).toUpperCase(), file)) || [];
        return rule ? [{ gate: 'links', rule, message, file, line, fix: 'Correct or remove the tag.' }] : [];
      }),
    ),
  );
}
