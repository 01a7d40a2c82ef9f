import type { FileProblem } from '../base/finding.ts';
import type { Project } from '../repo/project.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../repo/settings.ts';
import { perSnapshot, readText, type Snapshot } from '../repo/snapshot.ts';

/** Who may approve an intent record. */
export interface Signers {
  /** Lines in git's allowed-signers format. With none, a record needs no signature. */
  readonly lines: readonly string[];
  /** The files that the settings name for such lines. */
  readonly files: readonly string[];
  readonly problems: readonly FileProblem[];
}

/** Names, any options, the kind of key and the key. A comment may follow. */
const SIGNER = /^(?!(?:sk-)?(?:ssh|ecdsa)-\S+ AAAA)\S.* (?:sk-)?(?:ssh|ecdsa)-\S+ AAAA[A-Za-z0-9+/]{40,}={0,2}(?= |$)/;
const SHAPE = 'a signer is a name and then a public key, as in "ada@example.com ssh-ed25519 AAAA…"';

/** An entry of `intent.signers` is such a line, or the path of a file of them. */
export const readSigners = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Signers> => {
  const entries = (await readSettingsOrNone(project, snapshot)).intent?.signers ?? [];
  const [lines, files, problems] = [[] as string[], [] as string[], [] as FileProblem[]];
  const take = (text: string, file: string, line: number): void => {
    const signer = SIGNER.exec(text.trim().replace(/\s+/g, ' '))?.[0];
    if (signer) lines.push(signer);
    else problems.push({ file, line, message: SHAPE });
  };
  for (const entry of entries) {
    const path = entry.trim().replace(/^\.?\//, '');
    const text = readText(snapshot, path);
    if (text === undefined && /\s/.test(path)) {
      take(entry, SETTINGS_FILE, 1);
      continue;
    }
    files.push(path);
    if (text === undefined)
      problems.push({ file: SETTINGS_FILE, line: 1, message: `intent.signers names ${path}, which is not there` });
    for (const [at, line] of (text ?? '').split('\n').entries()) if (/^\s*[^\s#]/.test(line)) take(line, path, at + 1);
  }
  return { lines, files, problems };
});
