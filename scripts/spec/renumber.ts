import { count, lines } from '../../lib/base/output/words.ts';
import { planRenumbering } from '../../lib/skills/specs/renumber.ts';
import { verb } from '../support/cli/command.ts';

export const renumber = verb({
  summary: 'Give the newer of two specs, behaviors or decisions with one id a new id, along with its references',
  example: 'troth spec renumber',
  writes: true,
  options: {
    keep: { type: 'paths', value: 'FILE', help: 'a spec or decision that keeps its ids, though it is the newer' },
    'dry-run': { type: 'flag', help: 'show the changes, and write nothing' },
  },
  async run(project, input) {
    const { renumbered, renamed, write } = await planRenumbering(project, input.keep);
    const isDry = input['dry-run'];
    if (!isDry) write();
    const described = renumbered.flatMap(({ from, to, file, references }) => [
      `${from} → ${to}  ${renamed.get(file) ?? file}  (${count(references.length, 'line')})`,
      ...references.filter((place) => place.file !== file).map((place) => `  ${place.file}:${place.line}`),
    ]);
    return {
      data: { renumbered, renamed: [...renamed].map(([from, to]) => ({ from, to })), dry_run: isDry },
      text:
        renumbered.length === 0
          ? '✓ no two records share an id'
          : lines(described, '', isDry ? 'Nothing was written.' : 'Next:  stage these files, and commit'),
      warnings: renumbered.flatMap(({ from, to, unsure }) =>
        unsure.map(
          ({ file, line }) =>
            `${file}:${line} is not committed, so it could mean ${from} or ${to}; it was left as it is`,
        ),
      ),
    };
  },
});
