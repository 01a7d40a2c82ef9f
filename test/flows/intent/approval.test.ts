import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { describe, test } from 'node:test';
import { once } from '../../../lib/base/collections.ts';
import { answering, declareAll, drop, FEE_TEST, fees, SETTINGS, WHY } from '../../support/fees.ts';
import { addRemote, assertRefused, quick } from '../../support/hooked.ts';
import { createFolder } from '../../support/repo.ts';
import { needs } from '../../support/tools.ts';

const keys = once(() => {
  const folder = createFolder();
  for (const name of ['ada', 'eve']) folder.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', name]);
  return folder;
});
const lineOf = (name) => `${name}@example.com ${keys().read(`${name}.pub`).trim()}`;
const approve = (repo, name, ...more) =>
  answering(repo, ['y'], 'intent', 'approve', '--key', keys().path(name), ...more);
const signed = (signers = [lineOf('ada')], files = {}) => fees({ settings: { intent: { signers } }, files });
const UNSIGNED = /INTENT-001 counts only with a signer's approval, and it has no signature/;

describe('where the base lists signers', needs('ssh-keygen'), () => {
  test("a record counts only with a signer's signature, whatever name it gives", async () => {
    const repo = drop(signed(), 9);
    const { file } = await declareAll(repo, '--approver', 'ada@example.com');
    assertRefused(await repo.troth('check'), UNSIGNED);
    assertRefused(await approve(repo, 'eve'), /not from one of the base's signers/);
    assert.ok(!repo.exists(`${file}.sig`));
    assert.match((await approve(repo, 'ada')).output, /- +assert.equal\(fee\(9\)[\s\S]*signed by ada@example.com/);
    assert.match((await repo.ok('check', '--format', 'markdown')).stdout, /INTENT-001 is signed by ada/);
    for (const path of [file, `${file}.sig`]) repo.write({ [path]: repo.read(path).replaceAll('\n', '\r\n') });
    await repo.ok('check');
    assertRefused(
      await repo.replace(file, WHY, 'Another reason entirely').troth('check'),
      /not for it as it now stands/,
    );
  });

  test('a signature covers only the change that was signed, and only as an approval', async () => {
    const repo = drop(signed(), 9);
    const { file } = await declareAll(repo);
    keys().run('ssh-keygen', ['-Y', 'sign', '-n', 'git', '-f', 'ada', repo.path(file)]);
    assertRefused(await repo.troth('check'), /not for it as it now stands/);
    await approve(repo, 'ada');
    assertRefused(await drop(repo, 1).troth('check'), /written for another version/);
    assertRefused(await approve(repo, 'ada', 'INTENT-001'), /would approve nothing/);
  });

  test('with nobody to ask, only a record that is named is signed', async () => {
    const repo = drop(signed(), 9);
    await declareAll(repo);
    assertRefused(
      await repo.troth('intent', 'approve', '--key', keys().path('ada')),
      /troth intent approve INTENT-001/,
    );
    await repo.ok('intent', 'approve', 'INTENT-001', '--key', keys().path('ada'));
    await repo.ok('check');
  });

  test('an approval that was reverted cannot be used again', async () => {
    const repo = drop(signed(), 9);
    const { file } = await declareAll(repo);
    await approve(repo, 'ada');
    repo.commit().git('revert', '--no-edit', 'HEAD');
    repo.git('checkout', 'HEAD~1', '--', '.');
    assertRefused(await repo.write({ [file]: repo.read(file).replaceAll('\n', '\r\n') }).troth('check'), /used before/);
  });

  test('a record that is bound to nothing does not count, even signed', async () => {
    const repo = signed();
    const { file } = await repo.json('intent', 'new', '--test', FEE_TEST, '--rationale', WHY);
    keys().run('ssh-keygen', ['-Y', 'sign', '-n', 'troth-intent', '-f', 'ada', repo.path(file)]);
    assertRefused(await drop(repo, 9).troth('check'), /holds no evidence for a signer/);
  });

  test('a change cannot name its own signer, or drop them all', async () => {
    const FILE = '.github/allowed_signers';
    for (const edit of [
      (repo) => repo.write({ [FILE]: `${lineOf('ada')}\n${lineOf('eve')}\n` }),
      (repo) => repo.write({ [FILE]: '' }),
      (repo) => repo.write({ [SETTINGS]: { gates: { behaviors: 'off' } } }),
      (repo) => repo.replace(SETTINGS, /\[[^\]]*\]/, '7'),
    ]) {
      const repo = edit(signed([FILE], { [FILE]: `\ufeff# maintainers\r\n${lineOf('ada')}\r\n` }));
      assertRefused(await repo.troth('check'), /intent.signers (gained|lost).*loosens a gate/);
      await declareAll(repo);
      assertRefused(await approve(repo, 'eve'), /not from one of the base's signers/);
      assertRefused(await repo.troth('check'), UNSIGNED);
      await approve(repo, 'ada');
      await repo.ok('check');
    }
  });

  test('the first signers are free, and one that cannot be read is refused', async () => {
    const withSigner = (line) => ({ [SETTINGS]: { gates: { behaviors: 'off' }, intent: { signers: [line] } } });
    const repo = fees();
    await repo.write(withSigner(lineOf('ada'))).ok('check');
    assertRefused(await repo.write(withSigner(keys().read('ada.pub'))).troth('check'), /a name and then a public key/);
    assertRefused(await repo.write(withSigner('signers.txt')).troth('check'), /signers.txt, which is not there/);
  });

  test('a branch that parted before there were signers answers to them', async () => {
    const repo = fees();
    repo.git('branch', 'old');
    repo.write({ [SETTINGS]: { gates: { behaviors: 'off' }, intent: { signers: [lineOf('ada')] } } }).commit();
    repo.git('switch', '-q', 'old');
    await declareAll(drop(repo, 9));
    assertRefused(await repo.commit().troth('check', '--base', 'main'), UNSIGNED);
  });

  test('the hooks let a record wait on a branch, and never on the trunk', async () => {
    const repo = quick(signed());
    await repo.ok('init');
    addRemote(repo.commit());
    repo.git('push', '-q', 'origin', 'main');
    await declareAll(drop(repo, 9));
    assertRefused(repo.tryCommit(), UNSIGNED);
    repo.git('switch', '-qc', 'work');
    assert.match(repo.tryCommit().output, /INTENT-001 cannot be merged until a signer runs/);
    assertRefused(repo.tryGit('push', 'origin', 'work:main'), UNSIGNED);
    repo.git('push', '-q', 'origin', 'work');
    assertRefused(await repo.troth('check', '--base', 'main'), UNSIGNED);

    repo.git('config', 'gpg.format', 'ssh');
    repo.git('config', 'user.signingkey', keys().path('ada'));
    assert.match((await answering(repo, ['n'], 'intent', 'approve')).output, /Nothing was signed/);
    assert.equal((await answering(repo, ['y'], 'intent', 'approve')).exit, 0);
    repo.commit('Approve').git('push', '-q', 'origin', 'work:main');
  });

  test('a quarantine can be approved, and with no ssh-keygen a signature is not checked', async () => {
    const repo = signed();
    await repo.ok(
      'spec',
      'set-state',
      `${FEE_TEST}::small orders pay`,
      'quarantined',
      '--rationale',
      'It needs a clock',
    );
    assertRefused(await repo.troth('check'), UNSIGNED);
    await approve(repo, 'ada');
    await repo.ok('check');
    const bin = createFolder();
    symlinkSync(repo.run('sh', ['-c', 'command -v git']).stdout.trim(), bin.path('git'));
    repo.env.PATH = bin.root;
    const { exit, output } = await repo.troth('check');
    assert.deepEqual([exit, /needs ssh-keygen/.test(output)], [2, true], output);
  });
});
