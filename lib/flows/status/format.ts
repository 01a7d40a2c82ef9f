import { count, fileLine, lines, oneLine, paragraphs, table } from '../../base/output/words.ts';
import { describeCause } from '../../skills/docs/stale.ts';
import { describeGuarded } from './guarded-tests.ts';
import type { Status } from './status.ts';
import { describeCounts, type WorkItem } from './worklists.ts';

interface Part {
  readonly heading: string;
  readonly rows: readonly (readonly string[])[] | undefined;
  readonly total?: number | undefined;
  readonly next: string;
}

const itemRow = ({ behavior_id, title, reason }: WorkItem): string[] => [
  behavior_id,
  reason ? `${title} (${reason})` : title,
];

/** In the order to act on them: what blocks, what is owed, what is worth knowing. */
function partsOf(status: Status): Part[] {
  const { worklists, flaky, guarded_tests: guarded, broken_links, rule_violations, gaps, stale_docs } = status;
  return [
    {
      heading: '✗ Red',
      rows: worklists?.red.map(({ behavior_id, title }) => [behavior_id, title]),
      next: 'troth behavior-runner run --only ID',
    },
    {
      heading: '✗ Red tests',
      rows: guarded?.red.map((locator) => [locator]),
      next: 'troth check --all',
    },
    {
      heading: '✗ Broken links',
      rows: broken_links?.map(({ file, line, behavior, message }) => [behavior ?? fileLine({ file, line }), message]),
      next: 'troth verify-links; troth adr verify',
    },
    {
      heading: '✗ Findings to answer',
      rows: worklists?.open_findings.map(({ id, against, file, line, reason }) => [
        id,
        fileLine({ file, line }),
        `${against}: ${reason}`,
      ]),
      next: 'troth review --open',
    },
    {
      heading: '! Flaky',
      rows: flaky?.map(itemRow),
      next: 'mend the test, or: troth spec set-state ID quarantined --rationale "…"',
    },
    {
      heading: '! Flaky tests',
      rows: guarded?.flaky.map((locator) => [locator]),
      next: 'mend the test',
    },
    {
      heading: '! Hollow tests',
      rows: status.weak_tests?.hollow.map(({ locator, reason }) => [locator, reason]),
      next: 'give it a check that can fail, then: troth prove FILE',
    },
    {
      heading: '! Tests with no check',
      rows: status.weak_tests?.no_check.map((locator) => [locator]),
      next: 'troth prove FILE',
    },
    {
      heading: '! Security findings',
      rows: worklists?.open_security_findings.map(({ id, severity, file, line, title }) => [
        id,
        severity,
        fileLine({ file, line }),
        title,
      ]),
      next: 'troth security-resolver show ID',
    },
    {
      heading: '! Rules already broken',
      rows: rule_violations?.map(({ decision, file, line, message }) => [decision, fileLine({ file, line }), message]),
      next: 'only new violations block',
    },
    {
      heading: '! Unknown coverage',
      rows: worklists?.unknown_coverage.map(itemRow),
      next: worklists?.unknown_coverage.some(({ reason }) => reason === 'not-run')
        ? 'troth behavior-graph build'
        : 'name the code in each one\'s "entry"',
    },
    {
      heading: 'Tests owed',
      rows: worklists?.test_owed_worklist.map(itemRow),
      next: 'troth spec set-state ID accepted',
    },
    {
      heading: 'Requirements with no test',
      rows: status.requirements?.unlinked.map(({ key, file, line }) => [key, fileLine({ file, line })]),
      next: 'troth spec link',
    },
    {
      heading: 'Intent to confirm',
      rows: worklists?.intent_worklist.map(itemRow),
      next: 'troth spec set-state ID confirmed',
    },
    {
      heading: 'Stale docs',
      rows: stale_docs?.map(({ file, line, title, causes }) => [
        fileLine({ file, line }),
        title || '(opening)',
        ...causes.slice(0, 1).map(describeCause),
      ]),
      next: 'troth docs stale',
    },
    {
      heading: 'Uncovered code',
      total: gaps?.total,
      rows: gaps?.ranked.map(({ file, blast_radius }) => [file, `reaches ${count(blast_radius, 'file')}`]),
      next: 'write a test that runs it',
    },
  ];
}

function formatPart({ heading, rows = [], total = rows.length, next }: Part, limit: number): string | undefined {
  if (total === 0) return undefined;
  const shown = rows.slice(0, limit).map((row) => row.map(oneLine));
  const more = total - shown.length;
  return lines(
    `${heading}: ${total}  (${next})`,
    limit > 0 && table(shown, '  '),
    limit > 0 && more > 0 && `  and ${more} more`,
  );
}

/** `limit` is how many rows each list shows. */
export function formatStatus(status: Status, limit: number): string {
  const notes = status.notes.flatMap((note) => note.split('\n')).map((note) => `  ${note}`);
  const behaviors = status.worklists ? describeCounts(status.worklists) : 'could not be read';
  const [hasSpecs, guarded] = [behaviors !== 'none', status.guarded_tests];
  const { requirements } = status;
  const parts = partsOf(status).flatMap((part) => formatPart(part, limit) ?? []);
  return paragraphs(
    lines(
      hasSpecs && `Behaviors: ${behaviors}`,
      !!requirements?.total &&
        `Requirements: ${requirements.total - requirements.unlinked.length} of ${requirements.total} linked to a test`,
      !!guarded?.tests && `${hasSpecs ? 'Guarded with no spec' : 'Guarded'}: ${describeGuarded(guarded)}`,
      !hasSpecs && !guarded?.tests && 'No test was found to guard, or `tests.guard` leaves all of them out.',
      !!status.weak_tests?.proved && `Shown to be able to fail: ${count(status.weak_tests.proved, 'test')}`,
    ),
    ...parts,
    parts.length + notes.length === 0 && 'Nothing to act on.',
    notes.length > 0 && lines('? Not read, or not known', notes),
  );
}
