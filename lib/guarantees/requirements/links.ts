import { groupBy, memoize } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import type { FileProblem } from '../../base/finding.ts';
import { folderOf, nameOf } from '../../base/paths.ts';
import { parseLocator } from '../../languages/locator.ts';
import { hasForeignSpecs, LINKS_FOLDER } from '../../records/foreign/files.ts';
import { isNumbered, loadRequirements, type Requirement } from '../../records/foreign/requirements.ts';
import { collectRecords } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { filesUnder, perSnapshot, readTexts, type Snapshot } from '../../repo/snapshot.ts';
import { testFiles } from '../../runners/guarded-files.ts';
import { chosenRequirement, chosenTest } from './chosen.ts';
import { citationFinder, testsMeant } from './citations.ts';
import { type CitingFile, citingFiles, type FoundTest, testsIn, testsOfFile } from './citing-tests.ts';
import { type Claim, fitFinder, outdatedClaims } from './fit.ts';
import { titleFinder } from './titles.ts';

export interface RequirementLink {
  readonly key: string;
  readonly title: string;
  /** Where the requirement is written. */
  readonly file: string;
  readonly line: number;
  /** The locator of the test. It is the test file alone for a citation that speaks for the whole file. */
  readonly test: string;
  readonly by: 'title' | 'citation' | 'choice';
  /** For a choice, the file that stores it. */
  readonly stored?: string | undefined;
}

export interface Links {
  readonly links: readonly RequirementLink[];
  /** Stored links that lead nowhere, and citations that could mean several requirements or no longer fit. */
  readonly problems: readonly FileProblem[];
}

const NO_LINKS: Links = { links: [], problems: [] };

export async function citingTestFiles(project: Project, snapshot: Snapshot): Promise<Map<string, CitingFile>> {
  const files = (await testFiles(project, snapshot)).map(([file]) => file);
  return citingFiles(project, snapshot, files);
}

/** Gives the features whose `tasks.md` names a file. */
function planFinder(snapshot: Snapshot, requirements: readonly Requirement[]): (file: string) => string[] {
  const lists = new Map(
    requirements.filter(isNumbered).map(({ file, feature }) => [`${folderOf(file)}/tasks.md`, feature]),
  );
  const present = [...lists.keys()].filter((path) => snapshot.files.has(path));
  const words = [...readTexts(snapshot, present)].map(([path, text]) => ({
    feature: lists.get(path) as string,
    names: new Set(text.match(/[\w.-]*\w/g)),
  }));
  return memoize((file: string) => words.flatMap(({ feature, names }) => (names.has(nameOf(file)) ? feature : [])));
}

async function findLinks(project: Project, snapshot: Snapshot): Promise<Links> {
  const { requirements } = await loadRequirements(project, snapshot);
  if (requirements.length === 0) return NO_LINKS;
  const files = await citingTestFiles(project, snapshot);
  const tests = testsIn(files);
  const links = new Map<string, RequirementLink>();
  const add = (
    { key, title, file, line }: Requirement,
    test: string,
    by: RequirementLink['by'],
    stored?: string,
  ): void => {
    if (!links.has(`${key}\0${test}`)) links.set(`${key}\0${test}`, { key, title, file, line, test, by, stored });
  };

  const stored = filesUnder(snapshot, LINKS_FOLDER).filter((path) => path.endsWith('.json'));
  const chosen = await collectRecords(project, snapshot, 'spec-link', stored);
  const problems = [...chosen.problems];
  for (const link of chosen.records) {
    const [requirement, test] = [chosenRequirement(link, requirements), chosenTest(link, tests)];
    const lost = requirement ? `test ${link.test}` : `requirement ${link.requirement}`;
    if (requirement && test) add(requirement, test.locator, 'choice', link.file);
    else
      problems.push({ file: link.file, line: 1, message: `its ${lost} is gone; link it again, and delete this file` });
  }

  const titled = titleFinder(requirements);
  for (const test of tests) {
    const [only, ...others] = titled(test.titles.at(-1) ?? '', test);
    if (only && others.length === 0) add(only, test.locator, 'title');
  }
  for (const requirement of requirements.filter(({ test }) => test)) {
    const named = tests.filter(({ titles }) => ` > ${titles.join(' > ')}`.endsWith(` > ${requirement.test}`));
    if (named.length === 1) add(requirement, (named[0] as FoundTest).locator, 'citation');
  }

  const citationsIn = citationFinder(requirements, planFinder(snapshot, requirements));
  const fit = fitFinder(requirements);
  const claims: (Claim & { readonly file: string; readonly line: number })[] = [];
  for (const [file, read] of files) {
    const [citations, own] = [citationsIn(file, read), testsOfFile(file, read)];
    for (const citation of own.length > 0 ? citations.cited : []) {
      const meant = testsMeant(citation, citations, own, fit).map(({ locator, titles }) => ({
        test: locator,
        words: titles.join(' '),
      }));
      for (const each of meant.length > 0 ? meant : [{ test: file, words: nameOf(file) }])
        claims.push({ ...each, requirement: citation.requirement, file, line: citation.remark.line });
    }
    const message = 'it is not clear which spec this cites; name its folder in a comment, as in "Feature: login"';
    if (citations.unclear[0]) problems.push({ file, line: citations.unclear[0].line, message });
  }
  const outdated = new Set(
    outdatedClaims(
      claims.filter(({ requirement }) => isNumbered(requirement)),
      fit,
    ),
  );
  for (const claim of claims) if (!outdated.has(claim)) add(claim.requirement, claim.test, 'citation');
  for (const [first] of groupBy(outdated, ({ file, requirement }) => `${file}\0${requirement.feature}`).values()) {
    const { file, line, requirement } = first as (typeof claims)[number];
    const message = `the numbers of ${requirement.feature} no longer fit the tests that cite them, so this gives no link; correct them, or use:  troth spec link`;
    problems.push({ file, line, message });
  }
  return { links: [...links.values()], problems };
}

const INPUT = /\/(?:spec|requirements|bugfix|tasks)\.md$|^\.specify\/feature\.json$/;

/** Every link between a requirement of OpenSpec, Spec Kit or Kiro and a test. While no input changes it is one cache entry. */
export const loadLinks = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Links> => {
  if (!hasForeignSpecs(snapshot.files.keys())) return NO_LINKS;
  const inputs = [
    ...[...snapshot.files.keys()].filter((path) => INPUT.test(path) || path.startsWith(LINKS_FOLDER)).sort(),
    ...(await testFiles(project, snapshot)).map(([file]) => file),
  ];
  const key = digest(inputs.map((path) => `${path}\0${snapshot.files.get(path)}`).join('\0'));
  const shelf = project.cache.shelf<Links>('requirement-links');
  if (!shelf.get(key)) shelf.set(key, await findLinks(project, snapshot));
  return shelf.get(key) as Links;
});

/** The requirements that are linked to each test file. */
export const requirementsByTestFile = perSnapshot(
  async (project: Project, snapshot: Snapshot): Promise<ReadonlyMap<string, readonly RequirementLink[]>> =>
    groupBy((await loadLinks(project, snapshot)).links, ({ test }) => parseLocator(test).file),
);

/** The links to one test itself. Its locator may leave out outer suites, where only one test fits. */
export async function linksOfTest(project: Project, snapshot: Snapshot, locator: string): Promise<RequirementLink[]> {
  const { file, fragment } = parseLocator(locator);
  const links = (await requirementsByTestFile(project, snapshot)).get(file) ?? [];
  if (fragment === undefined || links.length === 0) return [];
  const tests = testsIn(await citingFiles(project, snapshot, [file])).map((test) => test.locator);
  const fragmentOf = (test: string): string => parseLocator(test).fragment ?? '';
  const whole = tests.filter((test) => fragmentOf(test) === fragment);
  const meant = new Set(whole.length > 0 ? whole : tests.filter((test) => fragmentOf(test).endsWith(` > ${fragment}`)));
  return meant.size === 1 ? links.filter(({ test }) => meant.has(test)) : [];
}
