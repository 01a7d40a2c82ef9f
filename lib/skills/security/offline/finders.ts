import { memoize } from '../../../base/collections.ts';
import { sample } from '../../../base/output/words.ts';
import { extensionOf } from '../../../base/paths.ts';
import { graver } from '../../../base/vocabulary/security.ts';
import { testCodeMatcher } from '../../../languages/test-files.ts';
import { derive } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { readText, type Snapshot } from '../../../repo/snapshot.ts';
import { HAZARDS } from '../../../syntax/hazards.ts';
import type { Followed } from '../follow.ts';
import { isOwnCode } from '../scope.ts';
import type { Sighting } from '../sighting.ts';
import { type DangerousCall, dangerousCallFinder, hasCallRules } from './dangerous-calls.ts';
import { describeSkipped, type FoundSecret, readSecrets } from './secrets.ts';

export interface OfflineSurvey {
  readonly sightings: readonly Sighting[];
  /** The files that were read. */
  readonly covered: ReadonlySet<string>;
  /** Whether a finding that was not sighted may stand all the same: a closer look finds it, or its file cannot be read in full. */
  mayStand(finding: Followed): boolean;
  readonly notes: readonly string[];
}

function secretSighting(file: string, { rule, title, line }: FoundSecret, isInTest: boolean): Sighting {
  const recommendation = 'Revoke it first, since git keeps every version. Then read the new one from the environment.';
  const severity = isInTest ? 'medium' : 'high';
  return { source: 'offline', category: 'secrets', rule, title, severity, file, line, recommendation };
}

function callSighting(file: string, { hazard, line, name, fromRequest }: DangerousCall): Sighting {
  const { severity, ...about } = HAZARDS[hazard];
  return {
    ...about,
    source: 'offline',
    rule: hazard,
    severity: fromRequest ? graver(severity) : severity,
    file,
    line,
    description: `Through ${name.replace(/^\./, '')}${fromRequest ? ', with data from a request' : ''}.`,
  };
}

/** Secrets in every file, and dangerous calls in the project's own code less its tests. */
export async function runOfflineFinders(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<OfflineSurvey> {
  const isTest = await testCodeMatcher(project, [snapshot]);
  const secrets = await readSecrets(project, snapshot, files);
  const covered = files.filter((file) => !secrets.get(file)?.skipped);
  const code = covered.filter((file) => hasCallRules(file) && isOwnCode(file) && !isTest(file));
  const findDangerousCalls = await dangerousCallFinder(project, code);
  const calls = derive(project.cache, snapshot, 'dangerous-calls', code, findDangerousCalls);
  const damaged = [...calls].flatMap(([file, { problem }]) => (problem ? [file] : []));
  const unreadable = files.filter((file) => secrets.get(file)?.skipped === 'binary');
  const closerLook = memoize((file: string) =>
    findDangerousCalls(readText(snapshot, file) ?? '', extensionOf(file), true),
  );
  return {
    sightings: [
      ...[...secrets].flatMap(([file, found]) => found.secrets.map((each) => secretSighting(file, each, isTest(file)))),
      ...[...calls].flatMap(([file, found]) => found.calls.map((call) => callSighting(file, call))),
    ],
    covered: new Set(covered),
    mayStand({ now: { file, line, rule = '' }, isLost }) {
      if (!calls.has(file) || !Object.hasOwn(HAZARDS, rule)) return false;
      const found = closerLook(file);
      const isSighted = (at: number): boolean => !!calls.get(file)?.calls.some((call) => call.line === at);
      const isIt = (call: DangerousCall): boolean =>
        call.hazard === rule && (isLost ? !isSighted(call.line) : call.line === line);
      return !!found.problem || found.calls.some(isIt);
    },
    notes: [
      ...describeSkipped(secrets),
      ...(damaged.length > 0 ? [`not valid code throughout, so calls may be missed: ${sample(damaged)}`] : []),
      ...(unreadable.length > 0 ? [`not UTF-8 text, so not searched: ${sample(unreadable)}`] : []),
    ],
  };
}
