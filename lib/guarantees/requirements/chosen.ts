import type { SpecLinkRecord } from '../../../schemas/spec-link.ts';
import { digest } from '../../base/digest.ts';
import { nameOf } from '../../base/paths.ts';
import { parseLocator } from '../../languages/locator.ts';
import { LINKS_FOLDER } from '../../records/foreign/files.ts';
import { type Requirement, wordingOf } from '../../records/foreign/requirements.ts';
import { slugify } from '../../records/ids.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import type { Project } from '../../repo/project.ts';
import type { FoundTest } from './citing-tests.ts';

/** What the first of some ways finds, of those that find exactly one. */
function firstSure<T>(all: readonly T[], ways: readonly ((item: T) => boolean)[]): T | undefined {
  for (const way of ways) {
    const found = all.filter(way);
    if (found.length === 1) return found[0];
  }
  return undefined;
}

/** Its wording counts before its key, since an item that is inserted above it takes its number. */
export function chosenRequirement(link: SpecLinkRecord, requirements: readonly Requirement[]): Requirement | undefined {
  const hasKey = ({ key }: Requirement): boolean => key.toLowerCase() === link.requirement.toLowerCase();
  const hasWording = (each: Requirement): boolean => wordingOf(each) === link.wording;
  const isInFeature = ({ feature }: Requirement): boolean => `/${link.requirement}`.includes(`/${nameOf(feature)}/`);
  return firstSure(requirements, [
    (each) => hasKey(each) && hasWording(each),
    (each) => isInFeature(each) && hasWording(each),
    hasKey,
    hasWording,
  ]);
}

/** A test is found again with a new title, or in a new suite or file. */
export function chosenTest({ test, body }: SpecLinkRecord, tests: readonly FoundTest[]): FoundTest | undefined {
  const { file, fragment = '' } = parseLocator(test);
  const hasBody = (each: FoundTest): boolean => body !== '' && each.body === body;
  const hasTitle = ({ titles }: FoundTest): boolean => ` > ${fragment}`.endsWith(` > ${titles.at(-1)}`);
  const isFileGone = !tests.some((each) => each.file === file);
  return (
    tests.find(({ locator }) => locator === test) ??
    firstSure(tests, [
      (each) => hasBody(each) && hasTitle(each),
      (each) => each.file === file && hasBody(each),
      (each) => each.file === file && hasTitle(each),
      (each) => isFileGone && hasBody(each),
      (each) => isFileGone && each.titles.join(' > ') === fragment,
    ])
  );
}

/** Each link is a file of its own, named for its two ends, so that no two branches edit one list. */
export function writeLink(project: Project, requirement: Requirement, { locator, body }: FoundTest): string {
  const record: SpecLinkRecord = { requirement: requirement.key, test: locator, wording: wordingOf(requirement), body };
  const name = [slugify(requirement.key, 60), digest(`${requirement.key}\0${locator}`).slice(0, 8)].filter(Boolean);
  const file = `${LINKS_FOLDER}/${name.join('-')}.json`;
  writeProjectFile(project.root, file, `${JSON.stringify(record, null, 2)}\n`);
  return file;
}
