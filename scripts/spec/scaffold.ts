import { count, lines } from '../../lib/base/output/words.ts';
import { cleanIds } from '../../lib/records/specs.ts';
import { GHERKIN_ADAPTERS, scaffold as writeScaffold } from '../../lib/skills/specs/scaffold.ts';
import { verb } from '../support/cli/command.ts';

export const scaffold = verb({
  summary: 'Write a tagged .feature file for the behaviors of a spec that have no test, with placeholders for steps',
  example: 'troth spec scaffold SPEC-001',
  writes: true,
  options: {
    spec: { type: 'text', positional: true, required: true, value: 'ID', help: 'the spec' },
    behavior: { type: 'texts', value: 'ID', help: 'only these of its behaviors' },
    file: { type: 'path', value: 'PATH', help: 'where to write (default: features/<category>/<title>.feature)' },
    adapter: { type: 'text', choices: GHERKIN_ADAPTERS, help: 'the runner (default: the one that the project uses)' },
  },
  async run(project, { spec, behavior, file, adapter }) {
    const written = await writeScaffold(project, { spec, behaviors: cleanIds(behavior), file, adapter });
    const { scenarios } = written;
    if (scenarios.length === 0) return { data: written, text: `No behavior of ${spec.toUpperCase()} lacks a test.` };
    return {
      data: written,
      text: lines(
        `${written.file}: ${count(scenarios.length, 'scenario')} to write`,
        scenarios.map(({ id, title }) => `  ${id}  ${title}`),
        `Once their steps pass:  troth spec set-state ${scenarios.map(({ id }) => id).join(' ')} accepted`,
      ),
    };
  },
});
