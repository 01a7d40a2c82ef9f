import { TrothError } from '../lib/errors.ts';
import { check, describePass } from '../lib/gates/check.ts';
import { openChange } from '../lib/store/change.ts';
import { ciFormats } from './support/ci-formats.ts';
import { CHANGE_OPTIONS, gateResult, singleVerb } from './support/cli/command.ts';

export default singleVerb({
  summary: 'Run every fact gate on the work tree, the index or a range of commits',
  example: 'troth check --base origin/main',
  options: {
    ...CHANGE_OPTIONS,
    all: { type: 'flag', help: 'run every accepted test, affected or not' },
    files: {
      type: 'texts',
      positional: true,
      value: 'FILE',
      help: 'the names that lint-staged adds; --staged judges the whole index all the same',
    },
  },
  formats: ['sarif', 'github', 'markdown'],
  async run(project, input) {
    if (input.files.length > 0 && !input.staged)
      throw new TrothError(
        `unexpected argument "${input.files[0]}": a change is judged as a whole`,
        'troth check --help',
      );
    const change = await openChange(project, input);
    const result = await check(project, change, input);
    const { reasons, observations } = result.gates.behaviors ?? {};
    const behaviors = [...(observations ?? [])].map(([behavior, { verdict, reused = false }]) => ({
      id: behavior.id,
      verdict,
      reused,
      reason: reasons?.get(behavior),
    }));
    return { ...gateResult(result, describePass(result), { behaviors }), formats: ciFormats(project, change, result) };
  },
});
