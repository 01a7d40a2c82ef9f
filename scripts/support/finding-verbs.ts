import { TrothError } from '../../lib/base/errors.ts';
import { formatFindings } from '../../lib/base/output/findings.ts';
import { count, lines } from '../../lib/base/output/words.ts';
import { isWithin } from '../../lib/base/paths.ts';
import { ANSWERS } from '../../lib/base/vocabulary/answers.ts';
import { reviewDirectives } from '../../lib/flows/review-directives.ts';
import { findingsJudgment } from '../../lib/gates/findings.ts';
import type { Project } from '../../lib/repo/project.ts';
import type { Snapshot } from '../../lib/repo/snapshot.ts';
import { raiseAt, resolveAt, resolveById } from '../../lib/skills/governance/findings/commands.ts';
import { type Check, LOG_FILES, type Subject } from '../../lib/skills/governance/findings/log.ts';
import { type Ledger, openLedger } from '../../lib/skills/governance/findings/record.ts';
import { assess, openFindings } from '../../lib/skills/governance/findings/standing.ts';
import { formatForReader, formatPriors, priorsOf, toPrior } from '../../lib/skills/governance/judgment/describe.ts';
import type { Packet } from '../../lib/skills/governance/judgment/packet.ts';
import { statementId } from '../../lib/skills/governance/statements.ts';
import { DATE_OPTION, type Result, type Verb, verb } from './cli/command.ts';

// The verbs that the three judgment checks share. They differ only in the flags that name a finding's subject.

const PATHS = { type: 'paths', value: 'FILE', help: 'the files with the flagged code' } as const;
const LINES = { type: 'text', value: 'FIRST-LAST', help: 'the flagged lines of one file (default: all)' } as const;

const SUBJECTS = {
  principles: {
    example: '--principle 2 --paths src/auth.ts --lines 40-44',
    options: {
      principle: { type: 'text', value: 'N', help: "the principle's number, or a directive's id" },
      paths: PATHS,
    },
  },
  contradictions: {
    example: '--spec SPEC-004 --against ADR-002',
    options: {
      spec: { type: 'text', value: 'ID', help: 'the spec or ADR that changed' },
      against: {
        type: 'text',
        value: 'ID',
        help: 'what it contradicts: principle:N, or the id of a directive, an ADR or a spec',
      },
    },
  },
  drift: {
    example: '--item ADR-002 --paths src/db.ts --lines 12',
    options: { item: { type: 'text', value: 'ID', help: 'the ADR or spec that the code contradicts' }, paths: PATHS },
  },
} as const;

const REMARK = {
  reason: { type: 'text', value: 'TEXT', required: true, help: 'why, for whoever reads the log later' },
  commit: { type: 'text', value: 'REV', help: 'a commit to note in the log' },
  ref: { type: 'text', value: 'TEXT', help: 'a ticket or record to note in the log' },
  date: DATE_OPTION,
} as const;

interface Named {
  readonly principle?: string | undefined;
  readonly item?: string | undefined;
  readonly spec?: string | undefined;
  readonly against?: string | undefined;
  readonly paths?: readonly string[];
  readonly lines?: string | undefined;
}

function subjectOf(check: Check, { principle, item, spec, against }: Named): Subject {
  const broken = principle ?? item ?? against;
  if (broken === undefined || (check === 'contradictions' && spec === undefined))
    throw new TrothError('say what the finding is about', `As in:  ${SUBJECTS[check].example}`);
  return { check, against: statementId(broken), spec: spec && statementId(spec) };
}

function placesOf(check: Check, named: Named) {
  return { subject: subjectOf(check, named), paths: named.paths ?? [], lines: named.lines };
}

const ledgerOf = async (project: Project): Promise<Ledger> =>
  openLedger(project, await reviewDirectives(project, await project.workTree()));

export function findingVerbs(check: Check): Record<'raise' | 'prior' | 'resolve', Verb> {
  const { example, options } = SUBJECTS[check];
  const place = { ...options, ...(check === 'contradictions' ? {} : { lines: LINES }) };
  return {
    raise: verb({
      summary: 'Record a finding, which then stops wrap-up and the push until it is answered',
      example: `troth ${check} raise ${example} --reason "…"`,
      writes: true,
      options: { ...place, ...REMARK },
      async run(project, input) {
        const { raised, warnings } = await raiseAt(
          project,
          await ledgerOf(project),
          placesOf(check, input as Named),
          input,
        );
        const open = await openFindings(project, await project.workTree());
        const findings = open.findings.filter(({ id }) => raised.some((one) => one.id === id));
        const cleared = raised.filter(({ outcome }) => outcome === 'auto-cleared');
        return {
          data: {
            findings: raised.map(({ id, outcome, path }) => ({ id, outcome, file: path })),
            log: LOG_FILES[check],
          },
          text: lines(
            findings.length > 0 && formatFindings(findingsJudgment({ ...open, findings }).findings),
            cleared.map(({ id }) => `✓ ${id} is auto-cleared: what it flags is unchanged since it was answered`),
          ),
          warnings,
        };
      },
    }),
    prior: verb({
      summary: 'List the findings in the log, and where each stands now',
      example: `troth ${check} prior`,
      options,
      async run(project, input) {
        const { principle, item, spec, against, paths = [] } = input as Named;
        const ids = [principle, item, spec, against].flatMap((id) => (id === undefined ? [] : [statementId(id)]));
        const { threads, known, warnings: damaged } = await ledgerOf(project);
        const unknown = ids.filter((id) => !known.statements.some((statement) => statement.id === id));
        const warnings = [...damaged, ...unknown.map((id) => `there is no ${id.replace(':', ' ')}`)];
        const priors = threads
          .filter(({ subject, standing }) => subject.check === check && standing !== 'fixed')
          .filter(({ subject }) => ids.every((id) => id === subject.against || id === subject.spec))
          .filter(({ now }) => paths.length === 0 || paths.some((path) => isWithin(now.path ?? '', path)))
          .map(toPrior);
        return { data: { priors, notes: warnings }, text: formatPriors(priors) || 'No findings.', warnings };
      },
    }),
    resolve: verb({
      summary: 'Answer a finding: refute it, or say that you amended what it broke or fixed the code',
      example: `troth ${check} resolve ${example} --verdict refuted --reason "…"`,
      writes: true,
      options: {
        finding: { type: 'texts', value: 'ID', help: 'findings by id, in place of their subject' },
        ...place,
        verdict: { type: 'text', choices: ANSWERS, required: true, help: 'the answer' },
        ...REMARK,
      },
      async run(project, input) {
        const { principle, item, spec, against, paths = [] } = input as Named;
        if (input.finding.length > 0 && (principle ?? item ?? spec ?? against ?? paths[0]) !== undefined)
          throw new TrothError('name a finding by --finding or by its subject, not both');
        const { steps, warnings } =
          input.finding.length > 0
            ? await resolveById(
                project,
                await ledgerOf(project),
                input.finding,
                (input as Named).lines,
                input.verdict,
                input,
              )
            : await resolveAt(project, await ledgerOf(project), placesOf(check, input as Named), input.verdict, input);
        const left = (await openFindings(project, await project.workTree())).findings.length;
        return {
          data: { resolved: steps.map(({ id, verdict, path }) => ({ id, verdict, file: path })), open: left },
          text: lines(
            steps.map(({ id, verdict, subject }) => `✓ ${id} is ${verdict}, in ${LOG_FILES[subject.check]}`),
            left > 0 && `${count(left, 'finding')} still open:  troth review --open`,
          ),
          warnings,
        };
      },
    }),
  };
}

/** A packet as the answer of a `context` verb. */
export async function packetResult(project: Project, snapshot: Snapshot, packet: Packet): Promise<Result> {
  const { threads, warnings } = await assess(project, snapshot);
  const notes = [...packet.notes, ...warnings];
  return {
    data: { ...packet, priors: priorsOf(packet, threads).map(toPrior), notes },
    text: formatForReader(packet, threads),
    warnings: notes,
  };
}
