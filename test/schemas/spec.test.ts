import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as intent from '../../schemas/intent.ts';
import * as settings from '../../schemas/settings.ts';
import { parse } from '../../schemas/spec.ts';
import { addBehaviors, formatSpec, setBehaviorField } from '../../schemas/spec-writer.ts';

const CLEAN = `---
id: SPEC-001
title: Login
related_code: [src/a.ts]
behaviors:
  # the first one
  - behavior_id: BEH-001   # never renumbered
    title: Works
    state: accepted        # for now
    locator: a.test.ts::works

tags: [auth]
---
Body
`;

const withoutLines = ({ value }) => ({ ...value, behaviors: value.behaviors.map(({ line: _, ...rest }) => rest) });

for (const [name, text] of [
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['no-break spaces', CLEAN.replace(/(?<=^ *|[:-]) (?![ #]*the first)/gm, '\u00a0')],
  ['blank lines first', `\n\n${CLEAN}`],
  ['a capital state', CLEAN.replace('accepted', 'Accepted')],
  ['one value for a list', CLEAN.replace('[src/a.ts]', 'src/a.ts')],
  ['a Windows path', CLEAN.replace('[src/a.ts]', '.\\src\\a.ts')],
]) {
  test(`a spec with ${name} reads as a clean one`, () =>
    assert.deepEqual(withoutLines(parse(text)), withoutLines(parse(CLEAN))));
}

for (const title of ['Login: by link', '`login` works', '"Quoted" start', '[draft] login', '@user can log in', '404']) {
  test(`the title ${title} needs no quotes`, () =>
    assert.equal(parse(CLEAN.replace('Login', title)).value.title, title));
}

for (const [from, to, line, message] of [
  ['accepted', 'acepted', 9, /"state" is "acepted" \(did you mean "accepted"\?\)/],
  ['behaviors:', 'behaviours:', 5, /unknown key "behaviours" \(did you mean "behaviors"\?\)/],
  ['locator:', 'locater:', 10, /did you mean "locator"/],
  ['BEH-001', 'B1', 7, /must look like BEH-001/],
  ['title: Login', '<<<<<<< HEAD\ntitle: A\n=======\ntitle: B\n>>>>>>> other', 3, /merge conflict/],
  ['title: Login', 'title: A\ntitle: B', 4, /unique/],
  ['\n---\nBody', '', 1, /no closing/],
  ['behaviors:', '---\nbehaviors:', 5, /behaviors follow it/],
]) {
  test(`a spec with ${JSON.stringify(to)} is refused at its line`, () => {
    const [problem] = parse(CLEAN.replace(from, to)).problems;
    assert.match(problem.message, message);
    assert.equal(problem.line, line);
  });
}

test('an edit keeps comments, layout, line ends and a byte order mark', () => {
  const saved = `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`;
  assert.equal(setBehaviorField(saved, 'BEH-001', 'state', 'deprecated'), saved.replace('accepted', 'deprecated'));
  const added = addBehaviors(CLEAN, [{ behavior_id: 'BEH-002', title: 'Also', state: 'proposed' }]);
  assert.equal(
    added,
    CLEAN.replace('::works\n', '::works\n  - behavior_id: BEH-002\n    title: Also\n    state: proposed\n'),
  );
});

const words = fc
  .array(fc.constantFrom(...'a 1 : # \' " ` \\ - [ ] { } * & ! | > < % @ , é'.split(' '), ' ', '---'), { minLength: 1 })
  .map((parts) => parts.join('').trim())
  .filter(Boolean);

test('any title survives being written and read', () => {
  const spec = { id: 'SPEC-001', category: 'ui', status: 'draft', date: '2026-01-01', tags: [], related_code: [] };
  const property = fc.property(words, (title) => {
    const { value } = parse(
      formatSpec({ ...spec, title, behaviors: [{ behavior_id: 'BEH-001', title, state: 'proposed' }] }),
    );
    assert.deepEqual([value.title, value.behaviors[0].title], [title, title]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any rationale survives being written and read', () => {
  const property = fc.property(fc.array(words, { minLength: 1 }), (lines) => {
    const rationale = lines.join('\n');
    assert.equal(
      intent.parse(intent.formatIntent({ id: 'INTENT-001', behaviors: ['BEH-001'], rationale })).value.rationale,
      rationale,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a bad setting warns at its line and falls back, and a newer format is refused', () => {
  const { value } = settings.parse('{\n  "gates": {\n    "intent": "of",\n    "links": "Warn",\n  }\n}');
  assert.deepEqual(value.gates, { links: 'warn' });
  assert.match(value.warnings[0], /settings\.json:3 .*"intent" is "of"/);
  assert.match(settings.parse('{ "version": 2 }').problems[0].message, /format version 2 is newer/);
  assert.equal(settings.parse('{\n"a": }').problems[0].line, 2);
});
