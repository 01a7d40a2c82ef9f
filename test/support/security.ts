import { createHash, generateKeyPairSync } from 'node:crypto';
import { scriptedWorker } from './worker.ts';

export const LEDGER = 'knowledge-base/security/codebase-security/findings.json';

// Fake secrets are made at run time, so that this repository holds none.

export const fakeText = (seed, length) => createHash('sha512').update(seed).digest('hex').slice(0, length);
export const fakeToken = (seed = 'one') => ['ghp', fakeText(seed, 36)].join('_');
export const fakeKey = () =>
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' });

/** Findings as "id status file:line". */
export const places = ({ findings }) =>
  findings.map(({ id, status, file, line }) => `${id} ${status} ${file}:${line}`).sort();

export const flaw = (file, line, more = {}) => ({
  title: 'A flaw',
  severity: 'high',
  file,
  line,
  description: 'Bad.',
  ...more,
});
export const UPHELD = { verdict: 'upheld', reason: 'It stands.' };
export const REFUTED = { verdict: 'refuted', reason: 'It does not.' };

/** A worker whose `find(category, prompt)` gives a finder's findings and whose `vote(lens, prompt)` gives a verdict. */
export function securityWorker(t, find, vote = () => UPHELD) {
  return scriptedWorker(t, async (prompt) => {
    const lens = /^## Your angle: (\S+)/m.exec(prompt)?.[1];
    if (lens) return vote(lens, prompt);
    const findings = (await find(/^## Your search: (\w+)/m.exec(prompt)[1], prompt)) ?? [];
    return Array.isArray(findings) ? { findings } : findings;
  });
}
