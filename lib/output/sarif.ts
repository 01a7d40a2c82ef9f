import { groupBy } from '../collections.ts';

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
  /** Why it is accepted as it is. */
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
    help: help ? message(help) : undefined,
    properties: securitySeverity === undefined ? undefined : security,
  };
}

function locationJson(path: string, line: number | undefined): object {
  const artifactLocation = { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
  return { physicalLocation: { artifactLocation, region: line && line > 0 ? { startLine: line } : undefined } };
}

/** One run as a SARIF 2.1.0 log. */
export function formatSarif({ version, results, complete, notes, prefix = '' }: SarifRun): string {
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
      partialFingerprints: fingerprint ? { 'troth/v1': fingerprint } : undefined,
      // Every result of a run has this list, or none does.
      suppressions: suppression ? [{ kind: 'external', status: 'accepted', justification: suppression }] : [],
      properties,
    })),
  };
  const $schema = 'https://json.schemastore.org/sarif-2.1.0.json';
  return JSON.stringify({ $schema, version: '2.1.0', runs: [run] }, null, 2);
}
