import { findTests } from '../languages/locator.ts';
import type { Behavior } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { type Outline, scopesOf, type Unit } from '../syntax/outline.ts';
import { type Observation, observe } from './observe.ts';
import { reportedName } from './verdict.ts';

export interface Skip {
  /** False where the change is what keeps the test, or these rows of it, from passing. */
  readonly isAllowed: boolean;
  /** The rows that did not pass, where others did. */
  readonly rows: readonly string[];
}

/** The ways in which a test asks about the machine that it runs on. */
const ASKS_THE_MACHINE =
  /\b(sys\.(platform|version_info|implementation)|os\.(name|environ|gete?uid|Gete?(env|uid)|LookupEnv|platform|type)|platform\.\w+|process\.(platform|arch|versions?|env|getuid)|Deno\.build|runtime\.GO(OS|ARCH)|importorskip|find_spec|shutil\.which|LookPath|go:build|cfg(_attr)?(?=\(.*\b(windows|unix|target_\w+)\b))\b/;

const SKIP_MARK = /^\s*(x(it|test|describe)\(|\w+(\.\w+)?\.(skip|todo)\s*[(.]|@(pytest\.mark|unittest)\.skip\b)/;

/** Whether a test or a suite around it starts with a mark that skips it always, so that no run of the base is needed. */
export function isMarkedSkipped(lines: readonly string[], outline: Outline, unit: Unit): boolean {
  const units = [unit, ...scopesOf(outline, unit).flatMap((scope) => outline.units[scope] ?? [])];
  return units.some(({ line, mayBeSkipped }) => mayBeSkipped || SKIP_MARK.test(lines[line - 1] ?? ''));
}

const namesOf = ({ own = [] }: Observation, hasPassed: boolean): string[] =>
  own.filter(({ outcome }) => (outcome === 'passed') === hasPassed).map(reportedName);

/** A test's own text with that of the suites around it, and the digest of the test alone. */
function textOf(
  snapshot: Snapshot,
  outline: Outline | undefined,
  { test }: Behavior,
): { text: string; digest?: string } {
  const text = (test && readText(snapshot, test.file)) ?? '';
  const [found] = outline && test?.fragment ? findTests(outline, test.fragment) : [];
  if (!outline || !found) return { text };
  const others = outline.units.filter((unit) => unit.role === 'test' && unit !== found.unit);
  const isOthers = (line: number): boolean => others.some((unit) => line >= unit.line && line <= unit.endLine);
  const around = scopesOf(outline, found.unit).map((scope) => outline.units[scope]?.digest);
  return {
    text: text
      .split('\n')
      .filter((_, at) => !isOthers(at + 1))
      .join('\n'),
    digest: [found.unit.digest, ...around].join(),
  };
}

/**
 * Tells a skip that belongs to this machine from one that the change brought about, by running the base's test here
 * too. For a test that the base did not guard in these words, its text has to ask about the machine.
 */
export async function judgeSkips(
  project: Project,
  base: Snapshot,
  head: Snapshot,
  observations: ReadonlyMap<Behavior, Observation>,
  oldBehaviors: () => Promise<readonly Behavior[]>,
): Promise<Map<Behavior, Skip>> {
  const affected = [...observations].filter(([, seen]) =>
    seen.verdict === 'passed' ? namesOf(seen, false).length > 0 : seen.shortfall && seen.shortfall !== 'not-run',
  );
  if (affected.length === 0) return new Map();
  const accepted = (await oldBehaviors()).filter(({ state }) => state === 'accepted');
  const oldOf = new Map(accepted.map((old) => [old.id, old]));
  const olds = affected.flatMap(([{ id }]) => oldOf.get(id) ?? []);
  const atBase = await observe(project, base, olds, 'unproved');

  return new Map(
    affected.map(([behavior, seen]): [Behavior, Skip] => {
      const old = oldOf.get(behavior.id);
      const before = old && atBase.get(old);
      const { text, digest } = textOf(head, seen.outline, behavior);
      const isRewritten = !old || digest !== textOf(base, before?.outline, old).digest;
      if (seen.verdict === 'passed') {
        const passedBefore = new Set(before && !isRewritten ? namesOf(before, true) : []);
        const wasUnpassed = new Set(before ? namesOf(before, false) : []);
        const lost = namesOf(seen, false).filter((name) => passedBefore.has(name) && !wasUnpassed.has(name));
        return [behavior, { isAllowed: lost.length === 0, rows: lost.length > 0 ? lost : namesOf(seen, false) }];
      }
      // A test that the report lacks at both ends may as well have a wrong locator.
      const wasSo = before?.shortfall === seen.shortfall;
      const isAllowed =
        (wasSo && seen.shortfall !== 'not-reported') || ((wasSo || isRewritten) && ASKS_THE_MACHINE.test(text));
      return [behavior, { isAllowed, rows: [] }];
    }),
  );
}
