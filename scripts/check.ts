import { appendFileSync } from 'node:fs';
import { TrothError } from '../lib/base/errors.ts';
import { lines, table } from '../lib/base/output/words.ts';
import { amendOf } from '../lib/flows/hooks/amending.ts';
import { readTimes, saveTimes } from '../lib/flows/times-file.ts';
import { check, describePass } from '../lib/gates/check.ts';
import { changesJson } from '../lib/gates/intent.ts';
import { loosenedJson } from '../lib/gates/loosening.ts';
import { compareIds } from '../lib/records/ids.ts';
import { openChange } from '../lib/repo/change.ts';
import { requireReplaceable } from '../lib/repo/outputs.ts';
import { parseShard } from '../lib/runs/shard.ts';
import { ciFormats } from './support/ci-formats.ts';
import { CHANGE_OPTIONS, gateResult, singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Run every fact gate on the work tree, the index or a range of commits',
  example: 'troth check --base origin/main',
  options: {
    ...CHANGE_OPTIONS,
    all: { type: 'flag', help: 'run every guarded test, affected or not' },
    shard: { type: 'text', value: 'I/N', help: 'run only the I-th of N shares of the test files' },
    times: {
      type: 'file',
      value: 'FILE',
      help: 'balance the shares by the times in this file, which every job must get',
    },
    'save-times': {
      type: 'file',
      value: 'FILE',
      output: 'file of test times',
      help: 'write how long each test file last took here',
    },
    summary: { type: 'file', value: 'FILE', help: 'also add the Markdown summary to the end of this file' },
    explain: { type: 'flag', help: 'say why each accepted behavior and each test file ran or did not' },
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
    if (input.times && input.shard === undefined) throw new TrothError('--times needs --shard', 'troth check --help');
    const saved = input['save-times'];
    if (saved) requireReplaceable(saved, 'file of test times');
    const times = input.times ? await readTimes(project, input.times) : undefined;
    const shard = input.shard === undefined ? undefined : { ...parseShard(input.shard), times };
    const change = await openChange(project, input);
    const amended = input.staged && input.base === undefined ? await amendOf(project, change) : undefined;
    const result = await check(project, change, { ...input, shard, amended });
    if (saved) await saveTimes(project, change, saved);
    const changes = await changesJson(result.gates.intent);
    const formats = ciFormats(project, change, result);
    if (input.summary) appendFileSync(input.summary, `${await formats.markdown?.()}\n`);
    const gate = result.gates.behaviors;
    const behaviors = [...(gate?.observations ?? [])].map(([behavior, { verdict, reused = false }]) => ({
      id: behavior.id,
      verdict,
      reused,
      reason: gate?.reasons.get(behavior) ?? '',
    }));
    const files = gate?.files ?? [];
    const loosened = loosenedJson(result.gates.settings);
    if (!input.explain)
      return { ...gateResult(result, describePass(result), { changes, loosened, behaviors, files }), formats };

    const notRun = [...((await gate?.leftOut()) ?? [])].map(([{ id }, reason]) => ({ id, reason }));
    const rows = [
      ...[...behaviors, ...files.map((each) => ({ ...each, id: each.file }))].map(
        ({ id, verdict, reused, reason }) => [id, reused ? 'passed earlier' : verdict, reason] as const,
      ),
      ...notRun.map(({ id, reason }) => [id, 'not run', reason] as const),
    ].sort(([a], [b]) => compareIds(a, b));
    const report = gateResult(result, describePass(result), { changes, loosened, behaviors, files, not_run: notRun });
    return { ...report, text: lines(rows.length > 0 && `${table(rows)}\n`, report.text), formats };
  },
});

runIfStarted(import.meta.url);
