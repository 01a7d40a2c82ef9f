import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { check } from '../../lib/gates/check.ts';
import { readChange } from '../../lib/guarantees/read-change.ts';
import { stampsAt } from '../../lib/guarantees/stamps.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const project = projectAt(createRepo().root);

export const SPEC = 'knowledge-base/specs/SPEC-001.md';

// An edit is a function of the project's files that changes them in place.

export const swap = (path, from, to) => (files) => {
  const before = files[path];
  files[path] = typeof from === 'string' ? before.replaceAll(from, () => to) : before.replace(from, to);
  assert.notEqual(files[path], before, `${path} does not hold ${from}`);
};
export const add = (path, text) => (files) => {
  files[path] = `${files[path] ?? ''}${text}\n`;
};
export const put = (path, content) => (files) => {
  files[path] = content;
};
export const remove = (path) => put(path, null);
export const move = (from, to) => (files) => {
  [files[to], files[from]] = [files[from], null];
  files[SPEC] = files[SPEC].replaceAll(from, to);
};
export const withCrlf = (files) => {
  for (const [path, text] of Object.entries(files)) files[path] = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
};

/**
 * Takes a project whose first behavior is BEH-001, then tries each row's edits on it through the
 * gates. A row of `blocked` starts with what the finding on BEH-001 must say. A row of `free` must give no finding.
 */
export function gateTable(name, { files, behaviors, blocked = {}, free = {}, gate: only = undefined }) {
  const base = {
    'knowledge-base/settings.json': '{ "gates": { "behaviors": "off" }, "tests.guard": [] }\n',
    [SPEC]: specText(behaviors),
    ...files,
  };
  function changeOf(edits) {
    const edited = { ...base };
    for (const edit of edits) edit(edited);
    return changeBetween(overlay(EMPTY_SNAPSHOT, base), overlay(EMPTY_SNAPSHOT, edited));
  }
  const findingsAfter = async (edits) => (await check(project, changeOf(edits), { only })).findings;

  /** What a record would be bound to, and the changed lines that it would show. */
  async function recordFor(edits) {
    const change = changeOf(edits);
    const own = (await readChange(project, change)).changes.filter(({ behavior }) => behavior.id === 'BEH-001');
    const stamps = await stampsAt(project, change.base, change.head, own);
    return { ...stamps.get('BEH-001'), shown: String(await own[0]?.lines?.()) };
  }

  describe(name, () => {
    for (const [row, [message, ...edits]] of Object.entries(blocked))
      it(`blocks ${row}`, async () => {
        const findings = await findingsAfter(edits);
        const own = findings.find(({ gate, behavior }) => gate === 'intent' && behavior === 'BEH-001');
        assert.match(
          own?.message ?? `not blocked: ${JSON.stringify(findings)}`,
          new RegExp(`^(?!not blocked).*${message}`),
        );
      });
    if (Object.keys(blocked).length > 1)
      it('a record for one of those edits covers none that would show other lines', async () => {
        const rows = [];
        for (const [row, [, ...edits]] of Object.entries(blocked)) rows.push({ row, ...(await recordFor(edits)) });
        const covers = (a, b) => a.all && b.needed?.every((some) => some.some((stamp) => a.all.includes(stamp)));
        const clashes = rows.flatMap((a) =>
          rows.filter((b) => a.shown !== b.shown && covers(a, b)).map((b) => [a.row, b.row]),
        );
        assert.deepEqual(clashes, []);
      });
    for (const [row, edits] of Object.entries(free))
      it(`allows ${row}`, async () => assert.deepEqual(await findingsAfter([edits].flat()), []));
  });
}
