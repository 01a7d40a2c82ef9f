import { type Finding, toReport } from '../../base/finding.ts';
import { sentence } from '../../base/output/findings.ts';
import { walk } from '../../base/walk.ts';
import { signatureOf } from '../../gates/approvals.ts';
import { type Edit, editsOf, nameOfTest } from '../../gates/edits.ts';
import { type IntentJudgment, intentGate } from '../../gates/intent.ts';
import { type LooseningJudgment, looseningGate } from '../../gates/loosening.ts';
import { type CodeGraph, internalImports } from '../../graph/code-graph.ts';
import type { Behavior } from '../../records/specs.ts';
import { type Change, openChange } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { weakInChange } from '../status/weak-tests.ts';
import type { Excerpts } from './excerpts.ts';
import { newTestsBeside } from './new-tests.ts';
import type { StrengthOf } from './proof-data.ts';
import type { ReportChange, ReportEdit, ReportEntry, ReportFinding } from './report-data.ts';
import { type Entry, reviewOf } from './review.ts';

const MAX_CODE_FILES = 10;

export interface Judged {
  readonly base: string;
  readonly change: Change;
  readonly isReadOnly: boolean;
  readonly settings: LooseningJudgment;
  readonly intent: IntentJudgment;
}

interface Sources {
  readonly graph: CodeGraph;
  readonly excerpts: Excerpts;
  readonly strengthOf: StrengthOf;
}

/** As `verify-intent` does, so that the page and the gate give one verdict. */
export async function judge(project: Project, base: string, isReadOnly: boolean): Promise<Judged> {
  const change = await openChange(project, { base });
  const settings = await looseningGate(project, change);
  const intent = await project.aside(() => intentGate(project, change, { readOnly: isReadOnly }));
  return { base, change, isReadOnly, settings, intent };
}

/** A fix is some words, then two spaces and a command if it has one. */
const partsOf = (fix = ''): (string | undefined)[] => /^(.*?)(?:: {2}(.*))?$/s.exec(fix)?.slice(1) ?? [];

function findingData({ unverified, behavior, test, message, file, line, detail, fix }: Finding): ReportFinding {
  const [remedy, command] = partsOf(fix);
  return {
    kind: unverified ? 'unchecked' : 'blocks',
    id: behavior ?? test,
    message,
    file,
    line,
    description: detail?.join('\n'),
    remedy,
    command,
  };
}

function suiteOf({ test, title }: Behavior): string | undefined {
  const name = test?.fragment ?? '';
  return name.endsWith(title) ? name.slice(0, -title.length).trim() : undefined;
}

function editWriter({ change, intent }: Judged, { excerpts, strengthOf }: Sources): (edit: Edit) => ReportEdit {
  const fixes = new Map(
    intent.findings.flatMap(({ verdict, behavior, tests, fix }) =>
      verdict ? (tests ?? [behavior]).map((id) => [id, fix] as const) : [],
    ),
  );
  const outdated = new Map(intent.declarations.map((each) => [each.change, each.record ? undefined : each.outdated]));
  return (edit) => {
    const [first] = edit.changes;
    const stale = first && outdated.get(first);
    const successor = edit.changes.length === 1 ? first?.successor : undefined;
    return {
      verdict: edit.verdict,
      evidence: sentence(edit.evidence),
      file: edit.file,
      line: edit.line,
      tests: edit.changes.map(nameOfTest),
      suite: edit.changes.length === 1 ? first && suiteOf(first.behavior) : undefined,
      strength: successor && strengthOf(successor),
      diffs: excerpts.ofEdit(change, edit),
      outdated: stale && `${stale.record.id} ${stale.why}`,
      command: partsOf(fixes.get(first?.behavior.id))[1],
    };
  };
}

async function recordData(
  project: Project,
  change: Change,
  { record, approval }: Entry,
): Promise<Pick<ReportEntry, 'record' | 'approval'>> {
  if (!record) return {};
  const { id, date, rationale, file, stamps, isDelta = false } = record;
  const signature = await signatureOf(project, change, record);
  const kind = !signature ? 'claimed' : signature.kind === 'signed' ? 'signed' : 'unsigned';
  return {
    record: { id, date, rationale, file, isBound: isDelta || stamps.length > 0 },
    approval: approval ? { kind, text: approval } : undefined,
  };
}

/** The changed product files that some tests load, nearest first. */
function codeUnder({ edits }: Entry, graph: CodeGraph, product: ReadonlySet<string>): string[] {
  const files = edits.flatMap(({ changes }) =>
    changes.flatMap(({ successor, behavior }) => (successor ?? behavior).test?.file ?? []),
  );
  const reached = walk([...new Set(files)], (file) => internalImports(graph.files.get(file)));
  return [...reached.keys()].filter((file) => product.has(file)).slice(0, MAX_CODE_FILES);
}

/** The order here is that in which excerpts get the page's room: what needs a record comes first. */
export async function changeData(
  project: Project,
  judged: Judged,
  sources: Sources,
): Promise<Omit<ReportChange, 'files'>> {
  const { base, change, isReadOnly, settings, intent } = judged;
  const review = await reviewOf(project, change, intent, settings.loosened);
  const { sides } = review;
  const [editData, product] = [editWriter(judged, sources), new Set(sides.product)];
  const diffOf = (file: string) => sources.excerpts.ofFile(change, file);
  const code: string[] = [];
  const entries: ReportEntry[] = [];
  for (const entry of review.entries) {
    const own = codeUnder(entry, sources.graph, product);
    code.push(...own.filter((file) => !code.includes(file)));
    entries.push({
      ...(await recordData(project, change, entry)),
      edits: entry.edits.map(editData),
      newTests: await newTestsBeside(project, judged, entry.edits, sources.excerpts),
      loosened: entry.loosened.map(({ setting, message }) => ({ setting, message })),
      code: own.map((file) => code.indexOf(file)),
    });
  }
  const { findings, notes } = toReport({
    findings: [...settings.findings, ...intent.findings],
    notes: [...settings.notes, ...intent.notes],
  });
  const weak = await weakInChange(
    project,
    change,
    intent.free.map(({ successor }) => successor?.locator),
  );
  return {
    base,
    baseCommit: change.base.commit,
    isReadOnly,
    entries,
    harness: review.harness.map(({ file }) => diffOf(file)),
    code: code.map(diffOf),
    free: (await editsOf(project, change, intent.free)).map(editData),
    testFiles: sides.tests.map(diffOf),
    findings: findings.filter(({ verdict, rule }) => !verdict && rule !== 'gate-loosened').map(findingData),
    weak: [...weak.no_check.map((locator) => ({ locator, reason: 'it is new, and has no check' })), ...weak.hollow],
    notes,
  };
}
