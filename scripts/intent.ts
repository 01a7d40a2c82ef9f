import { TrothError } from '../lib/base/errors.ts';
import { redacted } from '../lib/base/output/redaction.ts';
import { count, lines, oneLine, sample, shellWord, table } from '../lib/base/output/words.ts';
import { declare, findPending, subjectsOf } from '../lib/flows/intent/declare.ts';
import { type Intent, readIntents } from '../lib/records/intents.ts';
import { requireRationale } from '../lib/records/rationale.ts';
import { cleanIds } from '../lib/records/specs.ts';
import { describeProblems } from '../lib/repo/derive.ts';
import { requireRepository } from '../lib/repo/project.ts';
import { type Command, DATE_OPTION, verb } from './support/cli/command.ts';
import { say } from './support/cli/print.ts';
import { runIfStarted } from './support/run-script.ts';

const CHANGE = {
  base: { type: 'text', value: 'REV', help: 'look for changed guarantees since this revision (default: HEAD)' },
  staged: { type: 'flag', help: 'look at the index rather than the work tree' },
} as const;

const RECORD = {
  approver: { type: 'text', value: 'NAME', help: 'who agreed to it; reviewers are shown this as a claim' },
  date: DATE_OPTION,
} as const;

function describeWritten(intents: readonly Intent[]): string {
  return lines(
    intents.map(
      ({ id, settings, behaviors, tests }) =>
        `${id} declares a change to ${sample([...settings, ...behaviors, ...tests], 10)}.`,
    ),
    intents.length > 0 &&
      `Commit ${intents.length > 1 ? 'them' : 'it'} with the change:  git add ${intents.map(({ file }) => shellWord(file)).join(' ')}`,
  );
}

export default {
  summary: 'Declare a deliberate change to a test or an accepted behavior, or a looser gate',
  fallback: 'walk',
  verbs: {
    walk: verb({
      summary: 'In a terminal, go through the changes that need a record: declare each, or see how to restore it',
      example: 'troth intent',
      writes: true,
      options: { ...CHANGE, ...RECORD },
      async run(project, { approver, date, ...request }, io) {
        const { ask } = io;
        if (!ask)
          throw new TrothError(
            'nobody is at a terminal to go through the changes',
            'troth intent new --changed --rationale "…"',
          );
        requireRepository(project);
        const pending = await findPending(project, request);
        const { walk } = await import('../lib/flows/intent/walk.ts');
        const { declared, left } = await walk(project, pending, { ask, show: (text) => say(io, 'stderr', text) });
        const written = [];
        for (const [rationale, subjects] of declared)
          written.push(await declare(project, pending, { ...subjects, rationale, approver, date }));
        const intents = written.map(({ intent }) => intent);
        return {
          data: { intents, left },
          text: lines(
            intents.length > 0 && describeWritten(intents),
            left > 0 && `${count(left, 'change still needs', 'changes still need')} a record, or putting back.`,
            left + intents.length === 0 && 'Nothing needs a record.',
          ),
          warnings: written.flatMap(({ warnings }) => warnings),
          exit: left > 0 ? 1 : 0,
        };
      },
    }),
    new: verb({
      summary: 'Write a record, with each verdict and diff, that allows exactly this change to these guarantees',
      example:
        'troth intent new --behavior BEH-003 --rationale "Unknown emails get 200, so that accounts cannot be listed"',
      writes: true,
      options: {
        behavior: { type: 'texts', value: 'ID', help: 'the behaviors whose guarantee changes' },
        test: {
          type: 'texts',
          value: 'LOCATOR',
          help: "the tests whose guarantee changes: a locator, a test or helper file, or a finding's FILE:LINE",
        },
        setting: { type: 'texts', value: 'KEY', help: 'the settings that loosen a gate, such as gates.intent' },
        changed: { type: 'flag', help: 'name every behavior, test and setting that needs a record now' },
        ...CHANGE,
        rationale: { type: 'text', value: 'TEXT', required: true, help: 'why the guarantee changes' },
        ...RECORD,
      },
      async run(project, { behavior, test, setting, changed, base, staged, ...record }) {
        requireRationale(record.rationale);
        if (changed) requireRepository(project);
        const pending = await findPending(project, { base, staged }, changed || behavior.length + test.length > 0);
        const typed = { behaviors: behavior, tests: test, settings: setting };
        const subjects = await subjectsOf(project, pending, typed, changed);
        if (Object.values(subjects).flat().length === 0)
          throw new TrothError(
            changed
              ? 'no changed guarantee lacks a record'
              : 'name a behavior with --behavior, a test with --test or a setting with --setting, or give --changed',
            'troth verify-intent',
          );
        const { intent, warnings } = await declare(project, pending, { ...subjects, ...record });
        return { data: intent, text: describeWritten([intent]), warnings };
      },
    }),
    approve: verb({
      summary: 'Sign records with an SSH key, where the settings list signers',
      example: 'troth intent approve INTENT-004',
      writes: true,
      options: {
        ids: {
          type: 'texts',
          positional: true,
          value: 'ID',
          help: 'the records to sign (default: each that the branch adds, and that lacks a signature)',
        },
        key: {
          type: 'file',
          value: 'FILE',
          help: "the private key, or the public one of a key in your agent (default: git's user.signingkey)",
        },
        base: { type: 'text', value: 'REV', help: 'show what has changed since this revision (default: the trunk)' },
      },
      async run(project, { ids, key, base }, io) {
        const { approve, findRequests } = await import('../lib/flows/intent/approve.ts');
        const approving = await findRequests(project, cleanIds(ids), base);
        if (!io.confirm && ids.length === 0 && approving.requests.length > 0)
          throw new TrothError(
            'nobody is at a terminal to be asked, so name what to sign',
            `troth intent approve ${approving.requests.map(({ record }) => record.id).join(' ')}`,
          );
        const approved = [];
        for (const { record, text } of approving.requests) {
          say(io, 'stderr', `${await redacted(project.schemas, text)}\n`);
          if ((await io.confirm?.(`Approve ${record.id}?`)) !== false)
            approved.push(await approve(project, approving, record, key));
        }
        const files = approved.map(({ file }) => shellWord(file)).join(' ');
        return {
          data: { approved },
          text: lines(
            approved.map(({ id, signer }) => `${id} is signed by ${signer}.`),
            approved.length > 0 && `Commit that:  git add ${files}`,
            approved.length === 0 &&
              (approving.requests.length > 0 ? 'Nothing was signed.' : 'No record waits for a signature.'),
          ),
          exit: approved.length < approving.requests.length ? 1 : 0,
        };
      },
    }),
    list: verb({
      summary: 'List the intent records',
      example: 'troth intent list --behavior BEH-003',
      options: { behavior: { type: 'texts', value: 'ID', help: 'only records that name one of these' } },
      async run(project, { behavior }) {
        const { records, problems } = await readIntents(project, await project.workTree());
        const wanted = cleanIds(behavior);
        const intents = records.filter(
          (record) => wanted.length === 0 || record.behaviors.some((id) => wanted.includes(id)),
        );
        const rows = intents.map(({ id, date = '', behaviors, tests, settings, rationale }) => [
          id,
          date,
          sample([...settings, ...behaviors, ...tests], 3),
          oneLine(rationale),
        ]);
        return {
          data: { intents, problems },
          text: table(rows) || 'No intent records.',
          warnings: describeProblems(problems),
        };
      },
    }),
  },
} satisfies Command;

runIfStarted(import.meta.url);
