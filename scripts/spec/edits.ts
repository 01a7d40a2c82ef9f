import { TrothError } from '../../lib/base/errors.ts';
import { didYouMean } from '../../lib/base/output/closest.ts';
import { lines } from '../../lib/base/output/words.ts';
import { STATES } from '../../lib/base/vocabulary/states.ts';
import { loadPrinciples } from '../../lib/records/principles.ts';
import { createSpec, specIds } from '../../lib/records/spec-files.ts';
import { loadAllSpecs } from '../../lib/records/specs.ts';
import { describeProblems } from '../../lib/repo/derive.ts';
import { principleLines } from '../../lib/skills/specs/principles.ts';
import { setState as changeState } from '../../lib/skills/specs/set-state.ts';
import { DATE_OPTION, verb } from '../support/cli/command.ts';

export const create = verb({
  summary: 'Write a new spec, with proposed behaviors',
  example: 'troth spec new --title "Passkey login" --category auth --behavior "An expired challenge is refused"',
  writes: true,
  options: {
    title: { type: 'text', value: 'TEXT', required: true, help: 'what the spec is about' },
    category: {
      type: 'text',
      help: 'auth, api, data, features, infra, integration, ui or your own (default: features)',
    },
    tag: { type: 'texts', value: 'TAG', help: 'tags' },
    behavior: { type: 'texts', value: 'TITLE', help: 'the titles of its behaviors' },
    'related-code': { type: 'paths', value: 'PATH', help: 'the code that it describes' },
    date: DATE_OPTION,
  },
  async run(project, input) {
    const snapshot = await project.workTree();
    const specs = await loadAllSpecs(project, snapshot);
    const ids = await specIds(project, snapshot, specs);
    const id = ids.nextSpec();
    const behaviors = input.behavior
      .filter((title) => title.trim())
      .map((title) => ({ behavior_id: ids.nextBehavior(), title, state: 'proposed' as const }));
    const { title, category = 'features', date, tag } = input;
    const file = await createSpec(project, specs, {
      id,
      title,
      category,
      status: 'draft',
      date,
      tags: tag.filter((word) => word.trim()),
      related_code: input['related-code'],
      behaviors,
    });
    const { principles, problems } = await loadPrinciples(project, snapshot);
    return {
      data: { id, file, behaviors, principles },
      warnings: describeProblems(problems),
      text: lines(
        `${id}  ${file}`,
        behaviors.map((behavior) => `  ${behavior.behavior_id}  proposed  ${behavior.title}`),
        principles.length > 0 && 'Write it to agree with the principles, which outrank it:',
        principleLines(principles).map((line) => `  ${line}`),
      ),
    };
  },
});

export const setState = verb({
  summary: 'Move behaviors to another state, keeping the layout of their spec',
  example: 'troth spec set-state BEH-003 quarantined --rationale "Flaky until the clock is injected"',
  writes: true,
  options: {
    words: {
      type: 'texts',
      positional: true,
      required: true,
      value: 'ID… STATE',
      help: `behavior ids or locators of tests, then one of: ${STATES.join(', ')}`,
    },
    rationale: { type: 'text', value: 'TEXT', help: 'also write the intent record that leaving accepted needs' },
    approver: { type: 'text', value: 'NAME', help: 'who agreed to it' },
    date: DATE_OPTION,
  },
  async run(project, { words, rationale, approver, date }) {
    const typed = (words.at(-1) as string).toLowerCase();
    const state = STATES.find((candidate) => candidate === typed);
    if (!state)
      throw new TrothError(
        `"${typed}" is not a state${didYouMean(typed, STATES)}; end with one of: ${STATES.join(', ')}`,
      );
    if (words.length < 2) throw new TrothError('name a behavior before the state', 'troth spec set-state --help');
    const { changed, intent, undeclared } = await changeState(project, words.slice(0, -1), state, {
      rationale,
      approver,
      date,
    });
    return {
      data: {
        changed: changed.map(({ id, state: from, spec }) => ({ id, from, to: state, file: spec.file })),
        intent: intent ?? null,
      },
      text:
        lines(
          changed.map((behavior) => `${behavior.id}  ${behavior.spec.id ? behavior.state : 'in no spec'} -> ${state}`),
          intent && `${intent.id} declares it: ${intent.file}`,
        ) || `Already ${state}.`,
      warnings: undeclared ? [`leaving accepted needs a record:  troth intent new ${undeclared} --rationale "…"`] : [],
    };
  },
});
