import { groupBy } from '../../base/collections.ts';
import { withLineFeeds } from '../../base/line-ends.ts';
import { count, sample } from '../../base/output/words.ts';
import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { languageOf, testsOf } from '../../languages/languages.ts';
import { findTests } from '../../languages/locator.ts';
import { codeReader, readOutlines } from '../../languages/outlines.ts';
import { loadSpecs } from '../../records/specs.ts';
import type { Change } from '../../repo/change.ts';
import { deriveLazily } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Surveyed } from '../../runs/mutants/survey.ts';
import { withReadableSettings } from '../../runs/replay/aside.ts';
import { type Outline, type TestCase, testCases } from '../../syntax/outline.ts';
import { type Lines, openStretches } from '../../syntax/repeats.ts';
import type { Replayed } from '../replay.ts';

// A test can go empty with no edit to its text. Only a test whose text allows that is run to find out.

async function stretchesIn(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<Map<string, readonly Lines[]>> {
  const found = new Map<string, readonly Lines[]>();
  for (const [language, own] of groupBy(
    files.filter((file) => testsOf(file).repeats),
    languageOf,
  )) {
    const load = async () => {
      const { reader, repeats } = testsOf(own[0] as string) as Required<ReturnType<typeof testsOf>>;
      const [read, rules] = [await codeReader(project, await reader()), await repeats()];
      return (text: string, extension: string): Lines[] => {
        const code = read(withLineFeeds(text), extension);
        return 'problem' in code ? [] : openStretches(code, rules);
      };
    };
    const large = { maxBytes: 2e6, value: [] };
    for (const [file, lines] of await deriveLazily<Lines[]>(
      project.cache,
      snapshot,
      `open-stretches-${language?.name}`,
      own,
      load,
      large,
    ))
      if (lines.length > 0) found.set(file, lines);
  }
  return found;
}

/** `rows` if the test is made once for each of some values, and `checks` if every check of it may be passed over. */
function riskOf(
  { unit: { line, endLine, body } }: TestCase,
  stretches: readonly Lines[],
): 'rows' | 'checks' | undefined {
  const isOpen = (from: number, to = from): boolean => stretches.some(([first, last]) => first <= from && to <= last);
  if (isOpen(line, endLine) || body?.subtests.some((each) => isOpen(each.line))) return 'rows';
  return body?.checks.length && body.checks.every((each) => isOpen(each.line)) ? 'checks' : undefined;
}

function lossOf(old: Surveyed | undefined, current: Surveyed | undefined): string | undefined {
  // A test that fails or is skipped is the behaviors gate's to judge.
  if (!old || old.doubt || !current || current.doubt) return undefined;
  if (old.checks > 0 && current.checks === 0)
    return `it ran ${count(old.checks, 'check')} before this change, and runs none now`;
  if (current.rows.length >= old.rows.length) return undefined;
  const lost = old.rows.filter((row) => !current.rows.includes(row));
  return `it had ${old.rows.length} cases before this change, and has ${current.rows.length} now${lost.length > 0 ? `: gone is ${sample(lost, 3)}` : ''}`;
}

/** Calls `weaker` each test that runs no check now, or has fewer cases. `reached` are the head's files that the change affects. */
export async function withEmptied(
  project: Project,
  change: Change,
  reached: readonly string[],
  judged: Replayed,
): Promise<Replayed> {
  const { base, head } = change;
  const stretches = await stretchesIn(project, head, reached);
  const outlines = await readOutlines(project, head, stretches.keys());
  const risky = [...outlines].filter(([file, outline]) =>
    testCases(outline).some((test) => riskOf(test, stretches.get(file) ?? [])),
  );
  if (risky.length === 0) return judged;

  const [{ unspecifiedTests }, { guardedFiles }] = [
    await import('../../guarantees/unspecified.ts'),
    await import('../../runners/guarded-files.ts'),
  ];
  const files = new Map(risky);
  const guarded = new Map([...(await guardedFiles(project, base, [base, head]))].filter(([file]) => files.has(file)));
  const accepted = (await loadSpecs(project, base)).behaviors.filter(
    ({ state, test }) => state === 'accepted' && files.has(test?.file ?? ''),
  );
  const free = new Map(judged.free.map((each) => [each.behavior.id, each]));
  const blocked = new Set(judged.changes.map(({ behavior }) => behavior.id));
  const olds = [
    ...new Map(
      [
        ...accepted,
        ...(await unspecifiedTests(project, base, guarded)),
        ...judged.free.map(({ behavior }) => behavior),
      ].map((each) => [each.id, each]),
    ).values(),
  ];
  const suspects = olds.flatMap((behavior) => {
    const successor = free.get(behavior.id)?.successor ?? behavior;
    const { file = '', fragment } = successor.test ?? {};
    const [test] =
      fragment && files.has(file) && !blocked.has(behavior.id) ? findTests(files.get(file) as Outline, fragment) : [];
    const risk = test && riskOf(test, stretches.get(file) ?? []);
    return risk ? { behavior, successor, risk, file, line: test.unit.line } : [];
  });
  if (suspects.length === 0) return judged;
  const { surveyed } = await import('../../runs/mutants/subjects.ts');
  const now = await surveyed(
    project,
    head,
    suspects.map(({ successor }) => successor),
    [],
  );
  const open = suspects.filter(({ successor, risk }) => risk === 'rows' || now(successor)?.test.checks === 0);
  if (open.length === 0) return judged;
  const before = await surveyed(
    project,
    await withReadableSettings(project, base),
    open.map(({ behavior }) => behavior),
    [],
  );
  const emptied = open.flatMap(({ risk: _, ...about }): GuaranteeChange[] => {
    const evidence = lossOf(before(about.behavior)?.test, now(about.successor)?.test);
    return evidence
      ? [{ ...about, verdict: 'weaker', rule: 'test-changed', message: 'what its test runs on changed', evidence }]
      : [];
  });
  const isEmptied = ({ behavior }: GuaranteeChange): boolean =>
    emptied.some((each) => each.behavior.id === behavior.id);
  return { ...judged, changes: [...judged.changes, ...emptied], free: judged.free.filter((each) => !isEmptied(each)) };
}
