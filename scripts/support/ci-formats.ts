import { toReport } from '../../lib/base/finding.ts';
import { formatAnnotations } from '../../lib/base/output/github.ts';
import { loadRedactor, redacted } from '../../lib/base/output/redaction.ts';
import { type CheckResult, describePass } from '../../lib/gates/check.ts';
import type { Change } from '../../lib/repo/change.ts';
import type { Project } from '../../lib/repo/project.ts';
import { VERSION } from './build-info.ts';
import type { Result } from './cli/command.ts';

/** The forms of a check that CI systems read. What only one of them needs is loaded when it is asked for. */
export function ciFormats(project: Project, change: Change, result: CheckResult): NonNullable<Result['formats']> {
  const prefix = project.repository?.prefix ?? '';
  // These forms escape and shorten text, after which a secret would not be recognised.
  const report = () => redacted(project.schemas, toReport(result));
  return {
    github: async () => formatAnnotations(await report(), prefix, describePass(result)),
    sarif: async () =>
      (await import('../../lib/flows/report/check-sarif.ts')).gateSarif(await report(), VERSION, prefix),
    async markdown() {
      const { impactOfChange } = await import('../../lib/graph/impact.ts');
      const { pullRequestSummary } = await import('../../lib/flows/report/pull-request.ts');
      const { weakInChange } = await import('../../lib/flows/status/weak-tests.ts');
      const weak = await weakInChange(
        project,
        change,
        result.gates.intent?.free.map(({ successor }) => successor?.locator) ?? [],
      );
      const { reviewOf } = await import('../../lib/flows/report/review.ts');
      const review = await reviewOf(project, change, result.gates.intent, result.gates.settings?.loosened ?? []);
      const impact = await impactOfChange(project, change);
      return pullRequestSummary({ result, review, impact, weak }, await loadRedactor(project.schemas));
    },
  };
}
