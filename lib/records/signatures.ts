import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { TrothError } from '../base/errors.ts';
import { withLineFeeds } from '../base/line-ends.ts';
import { oneLine } from '../base/output/words.ts';
import { gitConfig } from '../repo/git/repository.ts';
import { type Program, type Project, requireRepository } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import type { Intent } from './intents.ts';

/** Keeps a signature that was made for anything else, such as a commit, from counting as an approval. */
const NAMESPACE = 'troth-intent';
const KEYGEN = 'ssh-keygen';
/** Enough to find a hardware key. */
const TIME_LIMIT_SECONDS = 300;

export type Signature =
  | { readonly kind: 'signed'; readonly signer: string }
  | { readonly kind: 'missing' | 'refused' | 'unverified'; readonly why: string };

export const signatureFile = ({ file }: Intent): string => `${file}.sig`;

/** Git may change line ends on checkout. */
export const signedText = (snapshot: Snapshot, path: string): string => withLineFeeds(readText(snapshot, path) ?? '');

async function withFiles<T>(
  contents: Readonly<Record<string, string>>,
  use: (path: (name: string) => string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'troth-sign-'));
  try {
    for (const [name, text] of Object.entries(contents)) writeFileSync(join(folder, name), text);
    return await use((name) => join(folder, name));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const run = (
  { runProgram, root, env }: Project,
  command: string,
  args: readonly string[],
  more: Partial<Program> = {},
) => runProgram({ command, args: ['-Y', ...args], cwd: root, env, timeoutSeconds: TIME_LIMIT_SECONDS, ...more });

export function verifySignature(
  project: Project,
  signers: readonly string[],
  text: string,
  signature: string,
): Promise<Signature> {
  return withFiles({ signers: `${signers.join('\n')}\n`, signature }, async (path): Promise<Signature> => {
    const files = ['-f', path('signers'), '-s', path('signature')];
    const found = await run(project, KEYGEN, ['find-principals', ...files]);
    if (found.outcome !== 'exited' || /usage:|Unsupported operation/.test(found.stderr))
      return { kind: 'unverified', why: `its signature needs ${KEYGEN}, of OpenSSH 8.2 or later, to be checked` };
    const names = found.exitCode === 0 ? found.stdout.split(/\r?\n/).filter(Boolean) : [];
    if (names.length === 0) return { kind: 'refused', why: "its signature is not from one of the base's signers" };
    for (const signer of names) {
      const { exitCode } = await run(project, KEYGEN, ['verify', ...files, '-n', NAMESPACE, '-I', signer], {
        input: text,
      });
      if (exitCode === 0) return { kind: 'signed', signer };
    }
    return { kind: 'refused', why: 'its signature is not for it as it now stands' };
  });
}

export async function signatureIn(
  project: Project,
  signers: readonly string[],
  snapshot: Snapshot,
  record: Intent,
): Promise<Signature> {
  if (!snapshot.files.has(signatureFile(record))) return { kind: 'missing', why: 'it has no signature' };
  const [text, signature] = [signedText(snapshot, record.file), signedText(snapshot, signatureFile(record))];
  return verifySignature(project, signers, text, signature);
}

/** Signs with a key file, or else as git signs commits when it does so with SSH. */
export function sign(project: Project, text: string, keyFile: string | undefined): Promise<string> {
  const repository = requireRepository(project);
  const usesSsh = gitConfig(repository, 'gpg.format') === 'ssh';
  const key = keyFile ?? (usesSsh ? gitConfig(repository, 'user.signingkey') : undefined);
  if (!key)
    throw new TrothError('git is not set to sign with an SSH key', 'troth intent approve --key ~/.ssh/id_ed25519');
  const program = (!keyFile && gitConfig(repository, 'gpg.ssh.program', 'path')) || KEYGEN;
  // Git takes the public key itself, for one that an agent holds.
  const literal = /^(?:key::(.*)|(ssh-\S+ .*))$/.exec(key)?.slice(1).join('');
  const file = resolve(repository.top, key.replace(/^~(?=\/)/, homedir));
  if (!literal && !existsSync(file)) throw new TrothError(`there is no key ${file}`);
  return withFiles({ record: text, key: literal ?? '' }, async (path) => {
    const args = ['sign', '-n', NAMESPACE, '-f', literal ? path('key') : file, path('record')];
    const { outcome, exitCode, stderr } = await run(project, program, args, { isInteractive: true });
    if (outcome === 'not-started')
      throw new TrothError(`${program} could not be started`, 'Install OpenSSH 8.2 or later.');
    if (exitCode !== 0) throw new TrothError(`${program} did not sign: ${oneLine(stderr)}`);
    return withLineFeeds(readFileSync(`${path('record')}.sig`, 'utf8'));
  });
}
