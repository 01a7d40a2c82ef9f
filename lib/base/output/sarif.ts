import { groupBy } from '../collections.ts';
import { digest } from '../digest.ts';

/** GitHub rejects a whole upload that has more. */
const MAX_RESULTS = 25_000;
const LEVELS = ['error', 'warning', 'note'];

export interface SarifRule {
  readonly id: string;
  readonly title: string;
  readonly help?: string | undefined;
  /** From 0 to 10. GitHub ranks a rule that has one among its security alerts. */
  readonly securitySeverity?: number | undefined;
}

export interface SarifResult {
  readonly rule: SarifRule;
  readonly level: 'error' | 'warning' | 'note';
  readonly message: string;
  /** A project path. GitHub shows only results that have one. */
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  /** What makes this the same result in a later run. */
  readonly fingerprint?: string | undefined;
  /** Why it is accepted as it is. GitHub ignores this, and shows the result as open. */
  readonly suppression?: string | undefined;
  readonly properties?: Readonly<Record<string, unknown>> | undefined;
}

export interface SarifRun {
  /** troth's own. */
  readonly version: string;
  readonly results: readonly SarifResult[];
  /** False when something could not be checked. */
  readonly complete: boolean;
  readonly notes: readonly string[];
  /** The project's folder in its repository, ending in `/`: viewers count paths from the top. */
  readonly prefix?: string | undefined;
}

/** In a SARIF message, braces mark a placeholder and `[…](…)` a link. */
function message(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') };
}

/** Results may describe one rule differently. The gravest speaks for it. */
function ruleJson(results: readonly SarifResult[]): object {
  const gravest = results.toSorted((a, b) => (b.rule.securitySeverity ?? 0) - (a.rule.securitySeverity ?? 0))[0];
  const { id, title, help, securitySeverity } = (gravest as SarifResult).rule;
  const security = { tags: ['security'], 'security-severity': securitySeverity?.toFixed(1) };
  return {
    id,
    shortDescription: message(title),
    fullDescription: message(title),
    help: message(help ?? title),
    properties: securitySeverity === undefined ? undefined : security,
  };
}

function locationJson(path: string, line: number | undefined): object {
  const artifactLocation = { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
  return { physicalLocation: { artifactLocation, region: { startLine: line || 1 } } };
}

/** GitHub knows a result again by `primaryLocationLineHash` alone, and takes two with one value for one result. */
function lineHasher(): (result: Omit<SarifResult, 'level'>) => string {
  const seen = new Map<string, number>();
  return ({ rule, file, fingerprint, message }) => {
    const hash = digest(JSON.stringify([rule.id, file, fingerprint ?? message])).slice(0, 16);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    return `${hash}:${seen.get(hash)}`;
  };
}

function withinLimit(run: SarifRun): SarifRun {
  const over = run.results.length - MAX_RESULTS;
  if (over <= 0) return run;
  const gravestFirst = run.results.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  const notes = [...run.notes, `the ${over} least grave results are left out; --format json has them all`];
  return { ...run, results: gravestFirst.slice(0, MAX_RESULTS), notes };
}

/** One run as a SARIF 2.1.0 log. */
export function formatSarif(given: SarifRun): string {
  const { version, results, complete, notes, prefix = '' } = withinLimit(given);
  const lineHash = lineHasher();
  const byRule = groupBy(results, (result) => result.rule.id);
  const ruleIds = [...byRule.keys()];
  const run = {
    tool: { driver: { name: 'troth', version, rules: [...byRule.values()].map(ruleJson) } },
    invocations: [
      {
        executionSuccessful: complete,
        toolExecutionNotifications: notes.map((note) => ({ level: 'note', message: message(note) })),
      },
    ],
    results: results.map(({ rule, level, file, line, fingerprint, suppression, properties, ...result }) => ({
      ruleId: rule.id,
      ruleIndex: ruleIds.indexOf(rule.id),
      level,
      message: message(result.message),
      locations: file ? [locationJson(prefix + file, line)] : [],
      partialFingerprints: {
        primaryLocationLineHash: lineHash({ ...result, rule, file, fingerprint }),
        'troth/v1': fingerprint,
      },
      // Every result of a run has this list, or none does.
      suppressions: suppression ? [{ kind: 'external', status: 'accepted', justification: suppression }] : [],
      properties,
    })),
  };
  const $schema = 'https://json.schemastore.org/sarif-2.1.0.json';
  return JSON.stringify({ $schema, version: '2.1.0', runs: [run] }, null, 2);
}
