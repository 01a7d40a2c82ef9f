import { groupBy, sortedUnique } from '../../base/collections.ts';
import { redacted } from '../../base/output/redaction.ts';
import { lines, shellWord, shortId } from '../../base/output/words.ts';
import { editsOf, formatEdit } from '../../gates/edits.ts';
import { namesOfChanges } from '../../gates/record-draft.ts';
import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { ASK_WHY, saysWhy } from '../../records/rationale.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import type { Pending, Subjects } from './declare.ts';

/** A person at a terminal. `ask` gives nothing once they have left. */
export interface Person {
  show(text: string): void;
  ask(question: string): Promise<string | undefined>;
}

interface Stop {
  readonly text: string;
  /** The files that hold the edit. */
  readonly files: readonly string[];
  readonly changes: readonly GuaranteeChange[];
  readonly settings: readonly string[];
}

const CHOICES = '[d]eclare, [r]estore, [s]kip or [q]uit?';

async function stopsOf(project: Project, { change, open, loosened }: Pending): Promise<Stop[]> {
  const settings = groupBy(
    loosened.filter(({ record }) => !record),
    ({ setting }) => setting,
  );
  return [
    ...(await editsOf(project, change, open)).map((edit) => ({
      text: formatEdit(edit),
      files: sortedUnique([
        edit.file,
        ...[...edit.before, ...edit.after].map(({ file }) => file),
        ...(edit.changes[0]?.causes ?? []),
      ]),
      changes: edit.changes,
      settings: [],
    })),
    ...[...settings].map(([setting, steps]) => ({
      text: lines(
        `✗ loosened  ${setting}`,
        steps.map(({ message }) => `  ${message}`),
      ),
      files: [SETTINGS_FILE],
      changes: [],
      settings: [setting],
    })),
  ];
}

/** A file may hold other work, so git is to ask about each hunk of one that is still there. */
function restoring({ base, head }: Change, files: readonly string[]): string {
  const source = `--source=${shortId(base.commit ?? 'HEAD')}`;
  const commandFor = (path: string): string => {
    if (!base.files.has(path)) return `git rm --force --`;
    return head.files.has(path) ? `git restore --patch ${source} --` : `git restore ${source} --`;
  };
  const commands = [...groupBy(files, commandFor)].map(
    ([start, paths]) => `  ${start} ${paths.map(shellWord).join(' ')}`,
  );
  return lines("To put it back, run this in the project's top folder, and then mend the code:", commands);
}

async function askReason(person: Person, last: string | undefined): Promise<string | undefined> {
  for (;;) {
    const typed = await person.ask(last ? 'Why? (Enter for the same reason as before)' : 'Why?');
    const reason = typed === undefined ? undefined : typed.trim() || last;
    if (typed === undefined || (reason && saysWhy(reason))) return reason;
    person.show(`That does not say why. ${ASK_WHY}`);
  }
}

async function askChoice(person: Person): Promise<string> {
  for (;;) {
    const choice = ((await person.ask(CHOICES)) ?? 'q').trim().toLowerCase();
    if (choice && ['declare', 'restore', 'skip', 'quit'].some((word) => word.startsWith(choice)))
      return choice.charAt(0);
  }
}

/** Goes through what lacks a record. Edits that are given the same reason share one. Leaving early keeps the answers so far. */
export async function walk(
  project: Project,
  pending: Pending,
  person: Person,
): Promise<{ declared: Map<string, Subjects>; left: number }> {
  const stops = await stopsOf(project, pending);
  const reasons = new Map<Stop, string>();
  for (const [at, stop] of stops.entries()) {
    person.show(`\n${at + 1} of ${stops.length}\n${await redacted(project.schemas, stop.text)}`);
    const choice = await askChoice(person);
    if (choice === 'r') person.show(restoring(pending.change, stop.files));
    const reason = choice === 'd' ? await askReason(person, [...reasons.values()].at(-1)) : undefined;
    if (reason) reasons.set(stop, reason);
    else if (choice === 'q' || choice === 'd') break;
  }
  const declared = [...groupBy(reasons.keys(), (stop) => reasons.get(stop) as string)].map(([reason, group]) => {
    const chosen = group.flatMap(({ changes }) => changes);
    const { behaviors, tests } = namesOfChanges(chosen, pending.open, pending.change.head);
    const settings = group.flatMap((stop) => stop.settings);
    return [reason, { behaviors: [...behaviors], tests: [...tests], settings }] as [string, Subjects];
  });
  return { declared: new Map(declared), left: stops.length - reasons.size };
}
