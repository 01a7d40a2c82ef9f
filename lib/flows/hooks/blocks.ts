import { existsSync, readFileSync } from 'node:fs';
import { shellWord } from '../../base/output/words.ts';
import { type HookName, readsInput, SHIM } from '../../base/vocabulary/hooks.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';

// troth's lines in a file of the user's stand between two markers, so that taking them out gives back the same bytes.
// Such a file is handled as Latin-1, which keeps whatever it holds.

const ADDED_NEWLINE = ' (after a line that had no end)';
const BLOCK = /(\n)?^# >>> troth (.*?)( \(after a line that had no end\))?\r?\n([\s\S]*?)^# <<< troth(?:\r?\n|$)/gm;

/** Everything that troth puts between its markers. Any other line there is the user's. */
const OWN_LINES = [
  /^.*\}\/troth\.sh" .*\r?\n/m,
  /^troth_input=\$\(cat\)\r?\n/m,
  /^if \[ -n "\$troth_input" \].*\r?\n\$troth_input\r?\nEND\r?\nfi\r?\n/m,
  /^\(\r?\n/m,
  /^\)\r?\ntroth_status=.*\r?\n\[ \$troth_status .*\r?\n/m,
  /^\* text=auto eol=lf\r?\n/m,
  /^ *- \.troth\/lefthook\.yml\r?\n/m,
  /^extends:\r?\n/m,
];

export function readScript(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'latin1') : undefined;
}

export function writeScript(path: string, text: string, mode?: number): void {
  writeAtomically(path, Buffer.from(text, 'latin1'), mode);
}

const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** Puts lines after `text`, which is absent for a new file. `owner` is the project that they are for. */
export function appendBlock(text: string | undefined, owner: string, lines: readonly string[]): string {
  const isOpen = text !== undefined && !text.endsWith('\n');
  const block = [`# >>> troth ${owner}${isOpen ? ADDED_NEWLINE : ''}`, ...lines, '# <<< troth', ''].join('\n');
  return `${text ?? ''}${isOpen ? '\n' : ''}${asBytes(block)}`;
}

/** The text without troth's lines for an owner. Nothing, if the file was made for them. */
export function removeBlocks(text: string, owner: string): string | undefined {
  let wasThere = false;
  const rest = text.replace(
    BLOCK,
    (block: string, newline = '', name: string, added: string, inner: string, at: number) => {
      if (name !== asBytes(owner)) return block;
      const theirs = OWN_LINES.reduce((left, own) => left.replace(own, ''), inner);
      if (theirs !== '') return newline + theirs;
      wasThere ||= !!added;
      return added && at + block.length === text.length ? '' : newline;
    },
  );
  return rest === '' && text !== '' && !wasThere ? undefined : rest;
}

export function hasBlocks(text: string): boolean {
  return /^# >>> troth /m.test(text);
}

/** Also true of a call that the user wrote. Gives the place of the call, or -1. */
export function findCall(text: string, project: string, hook: HookName): number {
  const call = asBytes(` ${shellWord(project)} ${hook}`);
  const line = text.split('\n').find((each) => !/^\s*#/.test(each) && each.includes(SHIM) && each.includes(call));
  return line === undefined ? -1 : text.indexOf(line);
}

/** Whether a script may end before its last line. */
export function mayLeaveEarly(script: string): boolean {
  return /^[^#\n]*\b(exit|exec)\b/m.test(script.replace(BLOCK, '$1'));
}

/** A `#!` line, troth's own heading, and the line with which husky before version 9 starts the script anew. */
const HEADER = /^(#![^\n]*\n)?(# Written by `troth init`\.\n)?(\s*\. [^\n]*husky\.sh[^\n]*\n)?/;

/**
 * Adds troth's call to a shell script. It goes last, so that it judges what lint-staged has left, and the lines before
 * it get a subshell if they could end the script. Where git writes to the hook, it goes first and hands the input on.
 */
export function addCall(script: string | undefined, project: string, hook: HookName): string {
  const call = `sh "\${0%/*}/${SHIM}" ${shellWord(project)} ${hook} "$@" || exit`;
  const header = HEADER.exec(script ?? '')?.[0] ?? '';
  const prepend = (lines: readonly string[]): string =>
    `${appendBlock(header || undefined, project, lines)}${script?.slice(header.length) ?? ''}`;
  if (readsInput(hook) && script !== '') {
    const handOn = ['if [ -n "$troth_input" ]; then exec <<END', '$troth_input', 'END', 'fi'];
    return prepend(['troth_input=$(cat)', `printf '%s\\n' "$troth_input" | ${call}`, ...handOn]);
  }
  if (script === undefined || !mayLeaveEarly(script)) return appendBlock(script, project, [call]);
  return appendBlock(prepend(['(']), project, [
    ')',
    'troth_status=$?',
    '[ $troth_status = 0 ] || exit $troth_status',
    call,
  ]);
}
