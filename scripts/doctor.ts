import { table } from '../lib/base/output/words.ts';
import { diagnose } from '../lib/flows/doctor/diagnose.ts';
import { VERSION } from './support/build-info.ts';
import { singleVerb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

const MARKS = { ok: '✓', warning: '!', fault: '✗' } as const;

export default singleVerb({
  summary: 'Check that the hooks really fire here, and the runtime, git, settings, backend and test runners',
  example: 'troth doctor',
  options: {},
  async run(project) {
    const checks = await diagnose(project, VERSION);
    const ok = checks.every(({ status }) => status !== 'fault');
    const rows = checks.flatMap(({ check, status, message, fix }) => [
      [`${MARKS[status]} ${check}`, message],
      ...(fix ? [['', `Fix:  ${fix}`]] : []),
    ]);
    return { data: { ok, checks }, text: table(rows), exit: ok ? 0 : 1 };
  },
});

runIfStarted(import.meta.url);
