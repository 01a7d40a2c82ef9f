import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readJson } from '../../schemas/json.ts';
import { sectionOf } from '../../schemas/markdown-outline.ts';
import { parse } from '../../schemas/spec.ts';
import { renamePaths, setBehaviorFields } from '../../schemas/spec-writer.ts';
import { readYaml } from '../../schemas/yaml.ts';
import { createRepo } from '../support/repo.ts';

const spec = (lines) => `---\nid: SPEC-001\ntitle: A\n${lines}\n---\n`;

test('a repeated key is named with its line, in JSON and in YAML', () => {
  assert.deepEqual(readJson('{"gates": {"intent": "block",\n"intent": "off"}}').problems, [
    { line: 2, message: 'the key "intent" is repeated' },
  ]);
  assert.ok(readJson('{"//": "a", "//": "b", "a": {"a": "a"}, "b": [{"a": 1}, {"a": 1}]}').ok);
  const [{ line, message }] = readYaml('a:\n  - b: 1\n    b: 2\n').problems;
  assert.equal(line, 3);
  assert.match(message, /"b" is repeated/);
});

test('YAML with bare carriage returns or no-break spaces reads as the clean form', () => {
  for (const text of ['# c\ra:\r  - b: 1\r', 'a:\n\u00a0\u00a0-\u00a0b:\u00a01\n'])
    assert.deepEqual(readYaml(text).value.data, { a: [{ b: 1 }] });
});

test('a heading in bold is found', () => {
  assert.equal(sectionOf('## **Rationale:**\nWhy.\n## Next', 'rationale'), 'Why.');
});

test('a comment in a fence is no heading, and a rule under a sentence makes none', () => {
  for (const text of ['Run:\n```sh\n# first\n```\nThen.', '- ```sh\n  # first\n  ```', 'Why.\n---\nMore.'])
    assert.equal(sectionOf(`##\u00a0Decision\n${text}\n## Next`, 'Decision'), text);
});

test("a spec's paths and tags may be joined by commas", () => {
  const { tags, related_code } = parse(spec('tags: a, b\nrelated_code: src/a.js, src/b.js')).value;
  assert.deepEqual(
    [tags, related_code],
    [
      ['a', 'b'],
      ['src/a.js', 'src/b.js'],
    ],
  );
});

test('many behaviors are edited in one pass, where keys are changed and where they are added', () => {
  const behavior = (n, rest) => `  - behavior_id: BEH-00${n}\n    title: T\n    state: ${rest}`;
  const edits = [1, 2].flatMap((n) => [
    { id: `BEH-00${n}`, key: 'adapter', value: 'manual' },
    { id: `BEH-00${n}`, key: 'state', value: 'accepted' },
  ]);
  const withBoth = (rest) => spec(`behaviors:\n${behavior(1, rest)}\n${behavior(2, rest)}`);
  assert.equal(setBehaviorFields(withBoth('proposed'), edits), withBoth('accepted\n    adapter: manual'));
});

const BEHAVIOR = 'behaviors:\n  - behavior_id: BEH-001\n    title: T\n    state: proposed';

test('a list typed with bullets, or with no space after the dash, is a list', () => {
  for (const mark of ['• ', '* ', '– ', '-'])
    assert.deepEqual(parse(spec(`related_code:\n  ${mark}a.js\n  ${mark}b.js`)).value.related_code, ['a.js', 'b.js']);
  const wrapped = parse(spec('intentional_decisions:\n  - It takes\n    -v as a flag')).value;
  assert.deepEqual(wrapped.intentional_decisions, ['It takes -v as a flag']);
});

test('curly quotes around a locator are quotes', () => {
  assert.equal(parse(spec(`${BEHAVIOR}\n    locator: “a.js::b”`)).value.behaviors[0].locator, 'a.js::b');
});

test('a guard that lost its indentation, a fence around a spec and a NUL byte are each named', () => {
  const problem = (text) => Object.values(parse(text).problems[0]).join(' ');
  assert.match(problem(spec(`${BEHAVIOR}\nguards: [a.json]`)), /^8 "guards" belongs to a behavior/);
  assert.match(problem(`\`\`\`markdown\n${spec(BEHAVIOR)}\`\`\`\n`), /must start with "---"/);
  assert.match(problem(spec('category: a\0')), /^4 .*NUL byte/);
});

test('a locator follows the move of a file whose folder holds a #', () => {
  const at = (folder) => spec(`${BEHAVIOR}\n    locator: ${folder}/q.test.js::a`);
  assert.equal(renamePaths(at('C#'), new Map([['C#/q.test.js', 'F#/q.test.js']])), at('F#'));
});

test('a spec that an editor saved as .md.txt is named', async () => {
  const repo = createRepo({ 'knowledge-base/specs/a/SPEC-001-a.md.txt': spec(BEHAVIOR) });
  assert.match((await repo.troth('verify-links')).stdout, /SPEC-001-a\.md\.txt:1 .*take off the "\.txt"/);
});
