import type { AdrRecord } from '../../schemas/adr.ts';
import { compareText } from '../base/collections.ts';
import { TrothError } from '../base/errors.ts';
import type { FileProblem } from '../base/finding.ts';
import { didYouMean } from '../base/output/closest.ts';
import { sample } from '../base/output/words.ts';
import { bareNameOf, cleanPath, folderOf, isMarkdown, joinPath, KNOWLEDGE_BASE, nameOf } from '../base/paths.ts';
import { adrId } from '../base/vocabulary/decisions.ts';
import { collectRecords } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { perSnapshot, readText, type Snapshot } from '../repo/snapshot.ts';

export const DECISIONS_FOLDER = `${KNOWLEDGE_BASE}/decisions`;

export interface Adr extends AdrRecord {
  readonly id: string;
  readonly file: string;
  /** True for a MADR or adr-tools record, which troth reads in place and never edits. */
  readonly foreign: boolean;
}

interface Adrs {
  /** Of every status, in order of id. An id that is wrongly used twice is here twice. */
  readonly adrs: readonly Adr[];
  readonly problems: readonly FileProblem[];
  /** What troth had to assume about a foreign record, and the records that it cannot read. */
  readonly notes: readonly string[];
  /** The MADR and adr-tools files, read or not. */
  readonly foreignFiles: ReadonlySet<string>;
}

const FOREIGN_FOLDER =
  /^((docs?|documentation|architecture)\/){0,2}(adrs?|decisions|(architecture|architectural)[-_]decisions?([-_]records)?|decision[-_]records)\//i;
const PACKAGE_FOLDER = /^(packages|apps|services|libs|crates)\/[^/]+\//;
const NUMBERED = /^(?:adr[-_ ]?)?(\d+)(?:[-_ .].*)?\.[a-z]+$/i;
const OTHER_MARKUP = /\.(txt|rst|adoc|asciidoc)$/i;
const NOT_A_RECORD = /^(readme|index|(adr[-_]?)?([0x]*|n+)[-_]?(adr[-_])?template)$/i;

/** adr-tools keeps the name of its folder in `.adr-dir`. */
function declaredFolder(snapshot: Snapshot): string | undefined {
  const folder = readText(snapshot, '.adr-dir');
  return folder === undefined ? undefined : joinPath(cleanPath(folder), '.');
}

/** A foreign record's id comes from its name. Numbers start again in each sub-folder, and a date is no number. */
function foreignId(pathInFolder: string): string {
  const name = nameOf(pathInFolder);
  const number = NUMBERED.exec(name)?.[1] as string;
  const isDate = /^(adr[-_ ]?)?(19|20)\d\d-?\d\d-?\d\d/i.test(name);
  return joinPath(folderOf(pathInFolder), isDate ? bareNameOf(name) : adrId(number));
}

/** Gives nothing for a file outside the usual folders. A package's own records count apart from the project's. */
function idByConvention(path: string): string | undefined {
  if (path.startsWith(`${DECISIONS_FOLDER}/`)) return foreignId(path.slice(DECISIONS_FOLDER.length + 1));
  const owner = PACKAGE_FOLDER.exec(path)?.[0] ?? '';
  const folder = FOREIGN_FOLDER.exec(path.slice(owner.length))?.[0];
  return folder && owner + foreignId(path.slice(owner.length + folder.length));
}

/** Numbers of any length in order, then the ids that are names. */
function compareAdrs(a: Adr, b: Adr): number {
  const [first, second] = [a, b].map(({ id }) => (id.startsWith('ADR-') ? id.padStart(16, ' ') : id));
  return compareText(first as string, second as string) || compareText(a.file, b.file);
}

function adrFiles(snapshot: Snapshot): { own: string[]; foreignIds: Map<string, string>; unread: string[] } {
  const declared = declaredFolder(snapshot);
  const own: string[] = [];
  const foreignIds = new Map<string, string>();
  const unread: string[] = [];
  for (const path of snapshot.files.keys()) {
    if (OTHER_MARKUP.test(path) && NUMBERED.test(nameOf(path)) && (folderOf(path) === declared || idByConvention(path)))
      unread.push(path);
    if (!isMarkdown(path) || NOT_A_RECORD.test(bareNameOf(path))) continue;
    const isInOwnFolder = path.startsWith(`${DECISIONS_FOLDER}/`);
    if (isInOwnFolder && /^adr[-_ ]?\d/i.test(nameOf(path))) own.push(path);
    else if (NUMBERED.test(nameOf(path))) {
      const isAtHome = folderOf(path) === declared;
      const id = isAtHome ? foreignId(nameOf(path)) : idByConvention(path);
      if (id !== undefined) foreignIds.set(path, id);
    } else if (isInOwnFolder && /^(id|rules)\s*:/im.test(readText(snapshot, path) as string)) own.push(path);
  }
  return { own: own.sort(), foreignIds, unread: unread.sort() };
}

export const loadAdrs = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Adrs> => {
  const files = adrFiles(snapshot);
  const own = await collectRecords(project, snapshot, 'adr', files.own);
  const foreign = await collectRecords(project, snapshot, 'adr-foreign', [...files.foreignIds.keys()].sort());
  const foreignIds = new Set(files.foreignIds.values());
  const notes =
    files.unread.length > 0 ? [`only decisions in Markdown are read, which leaves out ${sample(files.unread)}`] : [];
  const adopted = foreign.records.map(({ unknown_status, ...record }): Adr => {
    if (unknown_status)
      notes.push(
        `${record.file}:${record.lines.status}  its status "${unknown_status.slice(0, 60)}" is read as proposed`,
      );
    // A link often outlives a change of title, so its number decides.
    const toId = (target: string): string => {
      const linked = files.foreignIds.get(joinPath(folderOf(record.file), target));
      const named = NUMBERED.test(nameOf(target)) ? foreignId(nameOf(target)) : target;
      const neighbour = joinPath(folderOf(files.foreignIds.get(record.file) as string), named);
      return linked ?? (foreignIds.has(neighbour) ? neighbour : named);
    };
    return {
      ...record,
      id: files.foreignIds.get(record.file) as string,
      title: record.title || nameOf(record.file),
      supersedes: record.supersedes.map(toId),
      superseded_by: record.superseded_by.map(toId),
      foreign: true,
    };
  });
  const adrs = [...own.records.map((record) => ({ ...record, foreign: false })), ...adopted];
  return {
    adrs: adrs.sort(compareAdrs),
    problems: [...own.problems, ...foreign.problems],
    notes,
    foreignFiles: new Set(files.foreignIds.keys()),
  };
});

export function requireAdr(adrs: readonly Adr[], typed: string): Adr {
  const adr = adrs.find(({ id }) => id.toUpperCase() === adrId(typed).toUpperCase());
  if (adr) return adr;
  const ids = adrs.map(({ id }) => id);
  throw new TrothError(`there is no decision ${typed}${didYouMean(typed, ids)}`, 'troth adr list');
}
