import { shellWord } from '../output/words.ts';
import type { Project } from '../project.ts';
import { hasSameLine } from '../security/anchor.ts';
import { loadFindings } from '../security/ledger.ts';
import { describeSkipped, readSecrets } from '../security/offline/secrets.ts';
import { exclusionMatcher, isScannable } from '../security/scope.ts';
import type { Change } from '../store/change.ts';
import type { Judgment } from './finding.ts';

/** A change may bring in no new secret. One that was already committed, even in another file, is not new. */
export async function secretsGate(project: Project, change: Change): Promise<Judgment> {
  const isExcluded = await exclusionMatcher(project, change.head);
  const paths = [...change.paths].filter(isScannable);
  const searched = paths.filter((path) => !isExcluded(path));
  const files = await readSecrets(project, change.head, searched);
  const notes = describeSkipped(files);
  const found = [...files].flatMap(([file, { secrets }]) => secrets.map((secret) => ({ file, ...secret })));
  if (found.length === 0) return { findings: [], notes };

  const known = new Set<string>();
  for (const side of [change.base, ...change.merging])
    for (const { secrets } of (await readSecrets(project, side, paths)).values())
      for (const secret of secrets) known.add(secret.digest);
  const excused = (await loadFindings(project, change.head)).findings.filter(
    ({ status, resolution }) => status === 'intentional' || resolution?.kind === 'false-positive',
  );
  const findings = found
    .filter(({ digest }) => !known.has(digest))
    .filter(({ file, anchor }) => !excused.some((each) => each.file === file && hasSameLine(each.anchor, anchor)))
    .map(({ rule, title, file, line }) => ({
      gate: 'secrets',
      rule,
      file,
      line,
      message: title.replace(/^.*?: /, 'this adds a secret: '),
      fix: `Take it out. If it is no secret, add a "secretlint-disable-line" comment, or dismiss it after:  troth security scan ${shellWord(file)}`,
    }));
  return { findings, notes };
}
