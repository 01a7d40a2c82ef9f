import { sortedUnique } from '../lib/base/collections.ts';
import { TrothError } from '../lib/base/errors.ts';
import { didYouMean } from '../lib/base/output/closest.ts';
import { lines, oneLine, sample, shellWord, table } from '../lib/base/output/words.ts';
import { intentGate } from '../lib/gates/intent.ts';
import { loosenableSettings, looseningGate } from '../lib/gates/loosening.ts';
import { isPlace, namesOfChanges, namesOfTest } from '../lib/gates/record-draft.ts';
import { hasRationale, readIntents, writeIntent } from '../lib/records/intents.ts';
import { cleanIds, loadSpecs, requireBehavior } from '../lib/records/specs.ts';
import { openChange } from '../lib/repo/change.ts';
import { describeProblems } from '../lib/repo/derive.ts';
import type { Project } from '../lib/repo/project.ts';
import { type Command, DATE_OPTION, verb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

async function requireSettings(project: Project, typed: readonly string[]): Promise<string[]> {
  const keys = typed.flatMap((word) => word.split(/[\s,]+/)).filter(Boolean);
  const known = keys.length > 0 ? await loosenableSettings(project) : [];
  const unknown = keys.find((key) => !known.includes(key));
  if (unknown === undefined) return keys;
  throw new TrothError(
    `${unknown} is no setting that loosens a gate${didYouMean(unknown, known)}`,
    `Name one of: ${known.join(', ')}`,
  );
}

export default {
  summary: 'Declare a deliberate change to a test or an accepted behavior, or a looser gate',
  verbs: {
    new: verb({
      summary: 'Write a record that lets these guarantees change in the same commit',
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
        base: { type: 'text', value: 'REV', help: 'look for changed guarantees since this revision (default: HEAD)' },
        rationale: { type: 'text', value: 'TEXT', required: true, help: 'why the guarantee changes' },
        approver: { type: 'text', value: 'NAME', help: 'who agreed to it' },
        date: DATE_OPTION,
      },
      async run(project, { behavior, test, setting, changed, base, rationale, approver, date }) {
        if (!hasRationale({ rationale })) throw new TrothError('--rationale must say why the guarantee changes');
        const change = project.repository || changed ? await openChange(project, { base }) : undefined;
        const snapshot = change?.head ?? (await project.workTree());
        const needsGate = changed || base !== undefined || test.some(isPlace);
        const judged = change && needsGate ? await project.aside(() => intentGate(project, change)) : undefined;
        const open = (judged?.changes ?? []).filter((each) => !judged?.declared.has(each.behavior.id));
        const names = changed ? [namesOfChanges(open, open, snapshot)] : [];
        for (const word of test)
          names.push(await namesOfTest(project, word, [snapshot, change?.base ?? snapshot], open));
        const tests = sortedUnique(names.flatMap((each) => each.tests));
        // A behavior that this change removes is known only to the base, or to the commit that accepted it.
        const known = [
          ...(await loadSpecs(project, snapshot)).behaviors,
          ...(await loadSpecs(project, change?.base ?? snapshot)).behaviors,
          ...(judged?.changes ?? []).map((each) => each.behavior),
        ];
        const needed = names.flatMap((each) => each.behaviors);
        const behaviors = cleanIds([...behavior, ...needed]).map((id) => requireBehavior(known, id).id);
        const loosened = change && changed ? (await looseningGate(project, change)).loosened : [];
        const settings = sortedUnique([
          ...(await requireSettings(project, setting)),
          ...loosened.flatMap((each) => (each.record ? [] : each.setting)),
        ]);
        if (behaviors.length + tests.length + settings.length === 0)
          throw new TrothError(
            changed
              ? 'no changed guarantee lacks a record'
              : 'name a behavior with --behavior, a test with --test or a setting with --setting, or give --changed',
            'troth verify-intent',
          );
        const intent = await writeIntent(project, snapshot, { behaviors, tests, settings, rationale, approver, date });
        return {
          data: intent,
          text: lines(
            `${intent.id} declares a change to ${sample([...settings, ...behaviors, ...tests], 10)}.`,
            `Commit it with the change:  git add ${shellWord(intent.file)}`,
          ),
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
