import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createFolder } from '../support/repo.ts';
import { findProgram, needs } from '../support/tools.ts';

const folder = createFolder();
for (const shell of ['bash', 'zsh', 'fish']) folder.write({ [shell]: (await folder.ok('completions', shell)).stdout });

const CASES = [
  ['troth verify-l', 'verify-links'],
  ['troth spec ado', 'adopt'],
  ['troth check --sta', '--staged'],
  ['troth status --lim', '--limit'],
  ['troth spec adopt a.js --acc', '--accept'],
  ['troth spec list --state quar', 'quarantined'],
];

test('bash completes commands, verbs, options and choices', needs('bash'), () => {
  for (const [line, expected] of CASES) {
    const script =
      'source ./bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _troth troth "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"';
    assert.equal(folder.run(findProgram('bash'), ['-c', script, 'bash', ...line.split(' ')]).output, `${expected}\n`);
  }
});

test('fish completes commands, verbs, options and choices', needs('fish'), () => {
  const script = ['source ./fish', ...CASES.map(([line]) => `complete -C '${line}' | string split -f1 \\t`)].join('; ');
  assert.deepEqual(
    folder
      .run(findProgram('fish'), ['--no-config', '-c', script], { env: { HOME: folder.root } })
      .stdout.trim()
      .split('\n'),
    CASES.map(([, expected]) => expected),
  );
});

test('zsh completes commands, verbs, options and choices', needs('zsh'), () => {
  // Completion needs a terminal. A stand-in for troth shows each line as the tab key left it.
  const typed = CASES.map(
    ([line]) => `zpty -w z $'${line}\\t'; zpty -r z seen '*RAN*END*'; print -r -- "\${\${seen##*RAN}%%END*}"`,
  );
  const setup = `autoload -U compinit; compinit -u -D; source ./zsh; troth() { print "R"AN$@[-1]"E"ND }`;
  const script = ['zmodload zsh/zpty', `zpty z ${findProgram('zsh')} -f -i`, `zpty -w z '${setup}'`, ...typed].join(
    '\n',
  );
  assert.deepEqual(
    folder
      .run(findProgram('zsh'), ['-f', '-c', script], { timeout: 60_000, env: { TERM: 'xterm' } })
      .stdout.trim()
      .split('\n'),
    CASES.map(([, expected]) => expected),
  );
});
