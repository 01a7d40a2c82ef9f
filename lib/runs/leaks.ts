import { gained } from '../base/collections.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { readOutline } from '../languages/outlines.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { lastName } from './functions/calls.ts';
import { readTables } from './functions/tables.ts';
import { observe } from './observe.ts';

// What a test sets in a module or in the process stays for the files that run after it. These signs only say whether a
// commit should wait for the run of them all that the push would make.

const GLOBALS = ['globalThis', 'global', 'window', 'process'];
/** A name, the members that follow it, and what is then done to the last of them. */
const WRITES =
  /(?<![\w.])(\w+)(?:\.\w+|\[[^\]\n]{1,80}\])*?(?:(?:\.\w+|\[[^\]\n]{1,80}\])\s*[-+|]?=(?![=>])|\.(?:append|push|add|insert|update|pop|remove|clear|set|use|extend)\()/g;
const WRITES_BY_CALL =
  /(?<!monkeypatch\.)\b(?:del(?:ete)? |(?:setattr|delattr|defineProperty|assign|stub)\(\s*)(\w+)[\w.]*/g;
const OF_THE_PROCESS = /(?<!monkeypatch\.)\b(?:chdir|useFakeTimers|setlocale)\(|\.(?:start|stop|restore)\(\)/g;
/** A statement that only calls a module's function, which is then there for what it does: `logging.disable()`. */
const STEPS =
  /^[ \t]*(?!(?:assert\w*|expect|should|require|pytest|console|test|it|describe|time|fmt)\.)(\w+)(?:\.\w+)+\(.*/gm;
const CALLS = /\b(\w+)\(/g;

/** The places in a test file that set, or put back, something that outlasts the file. */
async function touchesIn(project: Project, snapshot: Snapshot, file: string): Promise<string[]> {
  const text = readText(snapshot, file);
  if (text === undefined) return [];
  const { units = [] } = (await readOutline(project, snapshot, file)) ?? {};
  const imported = units.flatMap(({ role, isAlias, declares = [] }) => (role === 'import' || isAlias ? declares : []));
  const borrowed = new Set([...GLOBALS, ...imported.map((name) => name.split('.')[0])]);
  const loaded = [...(await runTimeImports(project, snapshot, [file])).closure(file).keys()].filter(
    (path) => path !== file,
  );
  const keepers = new Set(
    [...(await readTables(project, snapshot, loaded)).values()].flatMap(({ functions }) =>
      functions.flatMap((each) => (each.isNamed && each.keeps?.place === '' ? lastName(each) : [])),
    ),
  );
  const among = (form: RegExp, names: ReadonlySet<string | undefined>): string[] =>
    [...text.matchAll(form)].flatMap(([touch, name]) => (names.has(name) ? touch : []));
  return [
    ...among(WRITES, borrowed),
    ...among(WRITES_BY_CALL, borrowed),
    ...among(STEPS, borrowed),
    ...among(CALLS, keepers),
    ...(text.match(OF_THE_PROCESS) ?? []),
  ];
}

/** Whether a change gives a test file such a place or takes one from it, or its tests were seen to run code that is one. */
export async function mayLeak(project: Project, { base, head }: Change, whole: Behavior): Promise<boolean> {
  for (const side of [base, head].filter(({ files }) => files.has(whole.id)))
    if ((await observe(project, side, [whole], 'never')).get(whole)?.keeper) return true;
  const [before, after] = [await touchesIn(project, base, whole.id), await touchesIn(project, head, whole.id)];
  return gained(before, after).length + gained(after, before).length > 0;
}
