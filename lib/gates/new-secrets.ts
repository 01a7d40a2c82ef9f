import { groupBy, sortedUnique } from '../base/collections.ts';
import type { Finding, Judgment } from '../base/finding.ts';
import { sample, shellWord, shortId } from '../base/output/words.ts';
import { hasSameLine } from '../findings/line-anchor.ts';
import { isTestCode } from '../languages/test-files.ts';
import type { Change } from '../repo/change.ts';
import { git } from '../repo/git/git.ts';
import { findCommit } from '../repo/git/repository.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import { adoptionIn, editsIn } from '../repo/range.ts';
import { loadFindings } from '../skills/security/ledger.ts';
import { type FoundSecret, readSecrets } from '../skills/security/offline/secrets.ts';
import { isScannable } from '../skills/security/scope.ts';

/** A secret in a file, as a commit of the change wrote it or, with no commit, as the head has it. */
export interface Sighting extends FoundSecret {
  readonly file: string;
  readonly commit: string | undefined;
}

const DOCUMENT = /\.(mdx?|markdown|rst|adoc)$/i;

/** The commits of a first push that were made before the project took up troth. */
function commitsBeforeAdoption(project: Project, change: Change): Set<string> {
  const adoption = change.base.commit ? undefined : adoptionIn(project, change)?.commit;
  return new Set(adoption ? git(requireRepository(project), ['rev-list', adoption, '--']).split('\n').slice(1) : []);
}

/** One finding for a secret in a file, at the head if it is still there. */
function toFinding(project: Project, sightings: readonly Sighting[]): Finding {
  const { rule, title, file, line, commit: goneSince } = sightings[0] as Sighting;
  const commit = sightings.find((each) => each.commit)?.commit;
  const subject = commit ? `commit ${shortId(commit)}` : 'this';
  const message = title.replace(/^.*?: /, `${subject} adds a secret: `);
  const place = { gate: 'secrets', rule, file, line };
  const dismissal = goneSince
    ? 'If it is no secret, add its file to security.exclude in the settings.'
    : `If it is no secret, add a "secretlint-disable-line" comment, or dismiss it after:  troth security scan ${shellWord(file)}`;
  if (!commit) return { ...place, message, fix: `Take it out. ${dismissal}` };
  const onto = findCommit(requireRepository(project), `${commit}^`) ? `${shortId(commit)}~1` : '--root';
  return {
    ...place,
    message: `${message}${goneSince ? '; it was removed later, but history keeps it' : ''}\nRevoke it if that commit has left this machine. ${dismissal}`,
    fix: `To take it out of history, mark ${shortId(commit)} "edit", remove it there and amend:  git rebase -i ${onto}`,
  };
}

/** Of the secrets that a change holds, those that are new and that nobody has dismissed. */
export async function judgeSecrets(
  project: Project,
  change: Change,
  sightings: readonly Sighting[],
): Promise<Judgment> {
  const { base, head, merging } = change;
  let rest = sightings;
  const forget = (digests: readonly string[]): void => {
    const known = new Set(digests);
    rest = rest.filter(({ digest }) => !known.has(digest));
  };

  const touched = sortedUnique([...change.paths, ...editsIn(project, change).map(({ path }) => path)]).filter(
    isScannable,
  );
  const excused = (await loadFindings(project, head)).findings.filter(
    ({ status, resolution }) => status === 'intentional' || resolution?.kind === 'false-positive',
  );
  const isExcused = ({ file, anchor }: Sighting): boolean =>
    excused.some((each) => each.file === file && hasSameLine(each.anchor, anchor));
  // What the head calls harmless was harmless in the commits before it too.
  const marked = rest.some(({ commit }) => commit) ? [...(await readSecrets(project, head, touched)).values()] : [];
  const harmless = new Set([
    ...marked.flatMap(({ allowed = [] }) => allowed),
    ...rest.filter(isExcused).map(({ digest }) => digest),
  ]);
  rest = rest.filter((each) => !isExcused(each) && !(each.commit && harmless.has(each.digest)));

  // The changed files come first, since as a rule they settle it.
  for (const everywhere of [false, true])
    for (const side of [base, ...merging]) {
      if (rest.length === 0) break;
      const files = await readSecrets(project, side, everywhere ? [...side.files.keys()].filter(isScannable) : touched);
      forget([...files.values()].flatMap(({ secrets }) => secrets.map(({ digest }) => digest)));
    }

  const early = rest.length > 0 ? commitsBeforeAdoption(project, change) : new Set<string>();
  const samples = rest.filter(
    ({ commit = '', file }) => early.has(commit) && (isTestCode(file) || DOCUMENT.test(file)),
  );
  forget(samples.map(({ digest }) => digest));
  const sampleFiles = sample(sortedUnique(samples.map(({ file }) => file)));
  return {
    findings: [...groupBy(rest, ({ file, digest }) => `${digest} ${file}`).values()].map((group) =>
      toFinding(project, group),
    ),
    notes: sampleFiles
      ? [`taken for samples, since they are in tests or documents from before troth: the secrets in ${sampleFiles}`]
      : [],
  };
}
