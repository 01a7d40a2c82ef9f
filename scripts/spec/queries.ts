import { TrothError } from '../../lib/base/errors.ts';
import { lines, table } from '../../lib/base/output/words.ts';
import { STATES } from '../../lib/base/vocabulary/states.ts';
import { pendingFor } from '../../lib/records/foreign/deltas.ts';
import { findRequirements, requireRequirement } from '../../lib/records/foreign/requirements.ts';
import { loadSpecs, requireBehavior, type Spec } from '../../lib/records/specs.ts';
import { describeProblems } from '../../lib/repo/derive.ts';
import type { Project } from '../../lib/repo/project.ts';
import { type SpecFilter, searchSpecs } from '../../lib/skills/specs/search.ts';
import { type Result, verb } from '../support/cli/command.ts';
import { describeRequirement, holdsWords, isUnder, linkedRequirements, outlinesOf } from './requirements.ts';

const FILTERS = {
  tag: { type: 'texts', value: 'TAG', help: 'only specs with all of these tags' },
  category: { type: 'text', help: 'only this category' },
  status: { type: 'text', help: 'only this status' },
  id: { type: 'text', help: 'only this spec' },
  state: { type: 'text', choices: STATES, help: 'only behaviors in this state' },
  query: { type: 'text', value: 'TEXT', help: 'only specs that hold all of these words' },
  'min-certainty': { type: 'number', value: 'N', help: 'only a certainty of at least N' },
  'max-certainty': { type: 'number', value: 'N', help: 'only a certainty of at most N' },
  below: { type: 'number', value: 'N', help: 'only a certainty under N' },
  intentional: { type: 'flag', help: 'only specs with intentional decisions' },
  unlinked: { type: 'flag', help: 'only requirements of OpenSpec, Spec Kit or Kiro that have no test' },
  'sort-certainty': { type: 'flag', help: 'least certain first' },
} as const;

function outlineOf({ id, title, behaviors }: Spec): string {
  return lines(
    `${id}  ${title}`,
    behaviors.length > 0 &&
      table(
        behaviors.map((behavior) => [behavior.behavior_id, behavior.state, behavior.title]),
        '  ',
      ),
  );
}

/** These ask for what only troth's own specs have. */
const OWN_FILTERS = ['category', 'status', 'state', 'max-certainty', 'below'] as const;

async function find(project: Project, filter: SpecFilter & { readonly unlinked?: boolean }): Promise<Result> {
  const snapshot = await project.workTree();
  const { specs: all, problems } = await loadSpecs(project, snapshot);
  const foreign = await linkedRequirements(project, snapshot);
  const isOwn = filter.intentional || filter.tag?.length || OWN_FILTERS.some((name) => filter[name] !== undefined);
  const requirements = (isOwn ? [] : foreign.requirements).filter(
    (each) =>
      holdsWords(each, filter.query) &&
      (!filter.id || isUnder(each, filter.id)) &&
      !(filter.unlinked && (each.tests.length > 0 || each.standing === 'archived')),
  );
  const specs = searchSpecs(snapshot, filter.unlinked ? [] : all, filter).map((spec) => ({
    ...spec,
    behaviors: spec.behaviors.filter(({ state }) => !filter.state || state === filter.state),
  }));
  const none =
    all.length + foreign.requirements.length > 0
      ? 'No spec matches.'
      : 'No specs yet. To make some from your tests:  troth spec adopt <test folder>';
  return {
    data: {
      specs,
      problems,
      ...(foreign.requirements.length + foreign.problems.length > 0 && { requirements, unread: foreign.problems }),
    },
    text: [...specs.map(outlineOf), ...outlinesOf(requirements)].join('\n') || none,
    warnings: describeProblems([...problems, ...(filter.query ? [] : foreign.problems)]),
  };
}

export const list = verb({
  summary: 'List specs and their behaviors',
  example: 'troth spec list --state accepted',
  options: FILTERS,
  run: find,
});

export const search = verb({
  summary: 'Find specs by their words',
  example: 'troth spec search unknown email',
  options: { words: { type: 'texts', positional: true, value: 'WORD', help: 'words that must all occur' }, ...FILTERS },
  run: (project, input) => find(project, { ...input, query: [...input.words, input.query].join(' ') }),
});

export const show = verb({
  summary: 'Show one spec or behavior',
  example: 'troth spec show BEH-003',
  options: {
    id: { type: 'text', positional: true, required: true, help: 'a SPEC or BEH id, or the key of a requirement' },
  },
  async run(project, { id }) {
    const snapshot = await project.workTree();
    const { requirements } = /^(BEH|SPEC)-?\d+$/i.test(id)
      ? { requirements: [] }
      : await linkedRequirements(project, snapshot);
    const under = requirements.filter((each) => isUnder(each, id));
    if (under.length > 0 && findRequirements(under, id).length === 0)
      return { data: { requirements: under }, text: lines(outlinesOf(under)) };
    if (requirements.length > 0) {
      const requirement = requireRequirement(requirements, id);
      const pending = await pendingFor(project, snapshot, requirement);
      return { data: { ...requirement, pending }, text: describeRequirement(requirement, pending) };
    }
    const { specs, behaviors, problems } = await loadSpecs(project, snapshot);
    const warnings = describeProblems(problems);
    const fields = (rows: Readonly<Record<string, string | undefined>>): string =>
      table(
        Object.entries(rows).flatMap(([name, value]) => (value ? [[name, value]] : [])),
        '  ',
      );
    if (/^BEH/i.test(id)) {
      const { spec, test: _, ...record } = requireBehavior(behaviors, id);
      const { state, adapter, locator, level, entry, guards } = record;
      const text = lines(
        `${record.id}  ${record.title}`,
        fields({
          state,
          spec: `${spec.id}  ${spec.file}:${record.line}`,
          adapter,
          locator,
          level,
          entry,
          guards: guards.join(', '),
        }),
      );
      return { data: { ...record, spec_id: spec.id, file: spec.file }, text, warnings };
    }
    const spec = specs.find((candidate) => candidate.id === id.toUpperCase());
    if (!spec) throw new TrothError(lines(`there is no spec ${id}`, warnings), 'troth spec list');
    const { file, category, status, tags, related_code, intentional_decisions } = spec;
    const text = lines(
      outlineOf(spec),
      '',
      fields({ file, category, status, tags: tags.join(', '), code: related_code.join(', ') }),
      intentional_decisions.map((decision) => `  decided: ${decision}`),
    );
    return { data: spec, text, warnings };
  },
});
