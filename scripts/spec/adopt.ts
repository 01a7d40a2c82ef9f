import { groupBy } from '../../lib/base/collections.ts';
import { count, lines, table } from '../../lib/base/output/words.ts';
import { RUNNERS } from '../../lib/runners/runners.ts';
import { adopt as adoptTests } from '../../lib/skills/specs/adopt.ts';
import { DATE_OPTION, verb } from '../support/cli/command.ts';

const SPECS_SHOWN = 5;

const idRange = (behaviors: readonly { id: string }[]): string =>
  [...new Set([behaviors[0]?.id, behaviors.at(-1)?.id])].join(' … ');

function states(behaviors: readonly { state: string }[]): string {
  const groups = [...groupBy(behaviors, ({ state }) => state)];
  return groups.map(([state, { length }]) => (behaviors.length > 1 ? `${length} ${state}` : state)).join(', ');
}

export const adopt = verb({
  summary: 'Turn existing tests into behaviors; no test is rewritten',
  example: 'troth spec adopt test/auth.test.ts --accept',
  writes: true,
  options: {
    paths: {
      type: 'paths',
      positional: true,
      required: true,
      value: 'PATH',
      help: 'test files, or folders that hold them',
    },
    accept: { type: 'flag', help: 'run the tests, and accept those that pass (default: only propose)' },
    adapter: {
      type: 'text',
      value: 'NAME',
      help: `the runner, where it cannot be detected: ${RUNNERS.map(({ name }) => name).join(', ')}, or a command from the settings`,
    },
    category: { type: 'text', help: 'the category of new specs (default: features)' },
    date: DATE_OPTION,
  },
  async run(project, input) {
    const adoption = await adoptTests(project, {
      ...input,
      adapter: input.adapter?.toLowerCase(),
      category: input.category ?? 'features',
    });
    const { adopted, unchanged, notes, failures } = adoption;
    const accepted = adopted.filter(({ state }) => state === 'accepted').length;
    const specs = [...groupBy(adopted, (behavior) => behavior.spec_file)];
    const text = lines(
      table(specs.slice(0, SPECS_SHOWN).map(([file, behaviors]) => [file, idRange(behaviors), states(behaviors)])),
      specs.length > SPECS_SHOWN && `and ${count(specs.length - SPECS_SHOWN, 'more spec')}`,
      `${count(accepted, 'behavior')} accepted, ${adopted.length - accepted} proposed, ${unchanged} already adopted.`,
      accepted > 0 && 'Next:  git add knowledge-base && git commit',
      !input.accept && adopted.length > 0 && 'To accept those that pass, run this again with --accept.',
    );
    return {
      data: adoption,
      text,
      warnings: [...notes, ...failures.map(({ failure, detail, fix }) => lines(failure, detail?.slice(0, 12), fix))],
      exit: failures.length > 0 ? 2 : 0,
    };
  },
});
