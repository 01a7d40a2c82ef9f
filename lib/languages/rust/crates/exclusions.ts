import type { TestCase } from '../../../syntax/outline.ts';
import type { Linker } from '../../linker.ts';
import { underRustdoc } from '../examples/examples.ts';
import { conditionsOf } from '../outline/traits.ts';
import { evaluate, underTest } from '../syntax/attributes.ts';
import { lex } from '../syntax/tokens.ts';
import { type Crates, type Membership, runsExamples } from './crates.ts';

type Exclusions = ReturnType<Linker['exclusionsOf']>;

function inCrate({ target, conditions }: Membership, test: TestCase): Exclusions {
  const { owner, isTested, hasHarness, requiredFeatures } = target;
  const isExample = !!test.unit.standsAlone;
  const inManifest = (what: string): Exclusions[number] => ({ what, file: owner.manifest, line: 1 });
  const known = (option: string): boolean | undefined =>
    option.startsWith('feature=')
      ? owner.defaultFeatures.has(option.slice('feature='.length))
      : (isExample ? underRustdoc : underTest)(option);
  const all = [...conditions.map(({ text }) => text), ...test.chain.flatMap(conditionsOf)];
  const isOff =
    all.some((text) => evaluate(lex(text).tokens, known) === false) ||
    requiredFeatures.some((each) => !owner.defaultFeatures.has(each));
  return [
    ...conditions.map(({ text, file, line }) => ({ what: `\`cfg(${text})\` on its module`, file, line })),
    ...(isTested || isExample ? [] : [inManifest('`test = false` for its crate')]),
    ...(isExample || hasHarness === (test.unit.title !== 'main') ? [] : [inManifest('the `harness` of its crate')]),
    ...(isOff ? [inManifest('a feature that is off by default')] : []),
    ...(owner.isDefault ? [] : [inManifest("the list of the workspace's default members")]),
  ];
}

/** A test of several crates runs if one of them runs it. */
export function exclusionsOf(crates: Crates, file: string, test: TestCase): Exclusions {
  const [fewest] = crates
    .membershipsOf(file)
    .filter((each) => !test.unit.standsAlone || runsExamples(each))
    .map((each) => inCrate(each, test))
    .sort((a, b) => a.length - b.length);
  return fewest ?? [{ what: 'the lack of a `mod` or a target for its file', file, line: 1 }];
}
