import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../../lib/base/errors.ts';
import { didYouMean } from '../../lib/base/output/closest.ts';
import { inLine } from '../../lib/base/output/terminal.ts';
import { count, fileLine, lines, paragraphs, sample, shellWord } from '../../lib/base/output/words.ts';
import { type Candidate, candidateFinder } from '../../lib/guarantees/requirements/candidates.ts';
import { writeLink } from '../../lib/guarantees/requirements/chosen.ts';
import { type FoundTest, testsIn } from '../../lib/guarantees/requirements/citing-tests.ts';
import { citingTestFiles, loadLinks } from '../../lib/guarantees/requirements/links.ts';
import { parseLocator } from '../../lib/languages/locator.ts';
import { loadRequirements, type Requirement, requireRequirement } from '../../lib/records/foreign/requirements.ts';
import { type Result, verb } from '../support/cli/command.ts';

const MAX_SUGGESTED = 15;

function requireTest(tests: readonly FoundTest[], typed: string): FoundTest {
  const { file, fragment } = parseLocator(typed);
  const inFile = tests.filter((test) => test.file === file);
  const fragmentOf = ({ locator }: FoundTest): string => parseLocator(locator).fragment ?? '';
  const whole = inFile.find((test) => fragmentOf(test) === fragment);
  const found = whole ? [whole] : inFile.filter((test) => !fragment || fragmentOf(test).endsWith(` > ${fragment}`));
  if (found.length === 1) return found[0] as FoundTest;
  const names = (found.length > 0 ? found : tests).map(({ locator }) => locator);
  throw new TrothError(
    found.length > 0
      ? `${typed} could mean ${sample(names, 3)}`
      : `there is no test ${typed}${didYouMean(typed, names)}`,
    'Name one test, as in "test/login.test.js::suite > title".',
  );
}

function suggestions(found: readonly { requirement: Requirement; candidates: Candidate[] }[], lead: string): Result {
  const blocks = found.map(({ requirement, candidates }) =>
    lines(
      `${inLine(requirement.title)}  ${fileLine(requirement)}`,
      candidates.map(({ test }) => inLine(`  troth spec link ${shellWord(requirement.key)} ${shellWord(test)}`)),
      candidates.length === 0 && '  No other test shares a word with it.',
    ),
  );
  return {
    data: { suggestions: found.map(({ requirement, candidates }) => ({ key: requirement.key, candidates })) },
    text: paragraphs(lead, ...blocks),
  };
}

export const link = verb({
  summary: 'Link a requirement of OpenSpec, Spec Kit or Kiro to a test, or suggest tests for it',
  example: 'troth spec link',
  writes: true,
  options: {
    requirement: { type: 'text', positional: true, value: 'KEY', help: 'a requirement (default: those with no test)' },
    test: { type: 'text', positional: true, value: 'TEST', help: 'the locator of its test (default: suggest some)' },
    remove: { type: 'flag', help: 'delete the stored link to that test, or all that the requirement has' },
  },
  async run(project, input) {
    const snapshot = await project.workTree();
    const { requirements } = await loadRequirements(project, snapshot);
    if (requirements.length === 0 && !input.requirement)
      return { data: { suggestions: [] }, text: 'This project has no requirements of OpenSpec, Spec Kit or Kiro.' };
    const { links } = await loadLinks(project, snapshot);
    const tests = testsIn(await citingTestFiles(project, snapshot));
    const advice = 'These are guesses from shared words. Read a test, and run its line if it proves the requirement.';
    if (!input.requirement) {
      if (input.remove) throw new TrothError('--remove needs a requirement', 'troth spec list');
      const [linked, candidatesOf] = [new Set(links.map(({ key }) => key)), candidateFinder(tests)];
      const open = requirements.filter(({ key, standing }) => standing !== 'archived' && !linked.has(key));
      const likeliest = open
        .map((requirement) => ({ requirement, candidates: candidatesOf(requirement).slice(0, 2) }))
        .filter(({ candidates }) => candidates.length > 0)
        .sort((a, b) => (b.candidates[0]?.score ?? 0) - (a.candidates[0]?.score ?? 0))
        .slice(0, MAX_SUGGESTED);
      const lead = `${count(open.length, 'requirement has', 'requirements have')} no test.`;
      return suggestions(likeliest, lines(lead, likeliest.length > 0 && advice));
    }
    const requirement = requireRequirement(requirements, input.requirement);
    const own = links.filter(({ key }) => key === requirement.key);
    const test = input.test ? requireTest(tests, input.test) : undefined;
    const stored = own.flatMap((each) => (each.stored && (!test || each.test === test.locator) ? each.stored : []));
    if (input.remove) {
      if (stored.length === 0)
        throw new TrothError(
          `no such link of ${requirement.key} is stored`,
          `troth spec show ${shellWord(requirement.key)}`,
        );
      for (const file of stored) rmSync(join(project.root, file));
      return { data: { removed: stored }, text: lines(stored.map((file) => `Deleted ${file}`)) };
    }
    if (!test) {
      const others = tests.filter(({ locator }) => !own.some((each) => each.test === locator));
      return suggestions([{ requirement, candidates: candidateFinder(others)(requirement) }], advice);
    }
    const file = writeLink(project, requirement, test);
    for (const old of stored.filter((each) => each !== file)) rmSync(join(project.root, old));
    return {
      data: { key: requirement.key, test: test.locator, file },
      text: lines(inLine(`✓ linked ${requirement.key} to ${test.locator}`), `Next:  git add ${file}`),
    };
  },
});
