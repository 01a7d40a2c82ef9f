import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { intentGate } from '../../lib/gates/intent.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';
import { SPEC } from './table.ts';

const project = projectAt(createRepo().root);
const EXPECTED = {
  same: /^same:/,
  equivalent: /^equivalent:/,
  stronger: /^stronger:/,
  weaker: /^weaker:/,
  unknown: /^unknown:/,
  blocked: /^(weaker|unknown):/,
};

/**
 * Reads edits to one file through the intent gate. A row is the file's old and new text, or the old text, a part of it
 * and what replaces that. Its group is the verdict that it must get; `blocked` is any that needs a record.
 */
export function verdictTable(name, { adapter, locator, file, header = '', files, ...groups }) {
  const snapshotOf = (text) =>
    overlay(EMPTY_SNAPSHOT, {
      'knowledge-base/settings.json': '{ "tests.guard": [] }\n',
      [SPEC]: specText([{ adapter, locator }]),
      ...files,
      [file]: header + text,
    });
  describe(name, () => {
    for (const [group, rows] of Object.entries(groups))
      for (const [row, [old, part, replacement]] of Object.entries(rows))
        it(`${group}: ${row}`, async () => {
          const current = replacement === undefined ? part : old.replace(part, replacement);
          assert.notEqual(current, old);
          const change = changeBetween(snapshotOf(old), snapshotOf(current));
          const { changes, free, notes } = await intentGate(project, change, { readOnly: true });
          assert.deepEqual(notes, []);
          const [{ verdict, evidence } = { verdict: 'same', evidence: 'nothing guarded changed' }] = [
            ...changes,
            ...free,
          ];
          assert.match(`${verdict}: ${evidence}`, EXPECTED[group]);
        });
  });
}

/** Rows whose `«old→new»` mark the edit. */
export const rows = (all) =>
  Object.fromEntries(
    Object.entries(all).map(([name, text]) => [
      name,
      ['$1', '$2'].map((side) => text.replace(/«(.*?)→(.*?)»/gs, side)),
    ]),
  );
