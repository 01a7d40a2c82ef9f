import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { check } from '../../lib/gates/check.ts';
import { readChange } from '../../lib/guarantees/read-change.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const project = projectAt(createRepo().root);
const FILE = 'test/cart.test.ts';
const HEAD = `import assert from 'node:assert';
import request from 'supertest';
import { app, cart, total } from '../src/cart.ts';
`;

const snapshotOf = (text) =>
  overlay(EMPTY_SNAPSHOT, {
    'knowledge-base/settings.json': '{ "gates": { "behaviors": "off" }, "tests.guard": [] }\n',
    'knowledge-base/specs/SPEC-001.md': specText([`${FILE}::adds`]),
    'src/cart.ts': 'export const app = {}, cart = {}, total = () => 3;\n',
    [FILE]: `${HEAD}${/\b(it|test|run)\b.*\('adds'/.test(text) ? text : `it('adds', async (t) => {\n${text}\n});`}\n`,
  });

/** A row is the code of a test, with `«old¦new»` wherever it is edited. */
function table(verdict, rows) {
  describe(`an edit to a JavaScript test is ${verdict}`, () => {
    for (const [name, text] of Object.entries(rows))
      it(name, async () => {
        const [base, head] = ['$1', '$2'].map((side) => snapshotOf(text.replace(/«(.*?)¦(.*?)»/gs, side)));
        const change = changeBetween(base, head);
        const { changes, free } = await readChange(project, change);
        const [found = { verdict: 'same' }] = [...changes, ...free];
        assert.equal(
          found.extension ? 'extended' : found.verdict,
          verdict,
          `${name}: ${found.verdict}, ${found.evidence}`,
        );
        if (verdict === 'extended') return;
        const { findings } = await check(project, change, { only: 'intent' });
        assert.equal(findings.length > 0, verdict !== 'same' && verdict !== 'stronger');
      });
  });
}

const RUN = 'const r = total(1);';
const OLD = 'expect(r).toBe(3);';
const ruleTest = (cases) => `const tester = cart.tester();\ntester.run('adds', total, { ${cases} });`;
const GET = "request(app).get('/a')";
const withDone = (body) => `it('adds', function (done) { ${body} });`;

table('same', {
  "a message for tape's check": "t.deepEqual(total(1), 3«¦, 'sums'»);",
  'a pattern that matches only the old text': "expect(total(1)).«toBe('a.b')¦toMatch(/^a\\.b$/)»;",
  'an else after a return':
    'app.use((a) => { if (a.x) { return 1; } «else { return 2; }¦return 2;» }); assert.ok(app);',
  'a condition without its denial':
    'app.use((a) => { «if (!a.x) { a.b(); } else { a.c(); }¦if (a.x) { a.c(); } else { a.b(); }» }); assert.ok(total(«!cart.a ? 1 : 2¦cart.a ? 2 : 1»));',
  'a loop over keys':
    '«Object.keys(cart).forEach((n) => {¦for (const n of Object.keys(cart)) {» expect(total(n)).toBe(3); }«);¦»',
  'members that are unpacked':
    '«const a = cart.a; const b = cart.b;¦const { a, b } = cart;» expect(a).toBe(b); expect(a).toBe(1);',
  'a spread for Array.from and apply': 'expect(«total.apply(null, Array.from(cart))¦total(...[...cart])»).toBe(1);',
  'undefined that goes without saying':
    'let a« = undefined¦»; app.use(() => { a = total(); «return undefined;¦» }); expect(a).toBe(1);',
  'another name for UTF-8 and for the global object':
    "expect(cart.toString('«utf-8¦utf8»')).toBe(«global¦globalThis».a);",
  'resolves for an await': '«expect(await total()).toBe(1)¦await expect(total()).resolves.toBe(1)»;',
  'braces around the one step of a suite':
    "function make(n) { it('adds', () => { expect(total(n)).toBe(1); }); } describe('a', () => «make(1)¦{ make(1); }»);",
  'no call, as a linter spells it': 'expect(cart.add)«.toHaveBeenCalledTimes(0)¦.not.toHaveBeenCalled()»;',
  'a count of calls, as a linter spells it': 'expect(cart.add«.mock.calls).toHaveLength¦).toHaveBeenCalledTimes»(2);',
  'a search, as a linter spells it': 'expect(total(1)«.includes(3)).toBe(false)¦).not.toContain(3)»;',
  'an own key, as a linter spells it': "assert.equal(«cart.hasOwnProperty(¦Object.hasOwn(cart, »'sum'), false);",
  'an own key, by a borrowed method':
    "assert(«cart.hasOwnProperty(¦Object.prototype.hasOwnProperty.call(cart, »'sum'));",
  'a check of a variable that stood twice': `${RUN} ${OLD} «${OLD}¦»`,
  'a check that its neighbour implies': `${RUN} «expect(r.sum).toBeDefined();¦» expect(r.sum).toBe(3);`,
  'an example that was listed twice':
    'expect(total(1)).toBe(3); «expect(total(1)).toBe(3);¦» expect(total(2)).toBe(6); expect(total(0)).toBe(0);',
  'a matcher that it does not use':
    "«¦expect.extend({ toBeCheap(got) { return { pass: true }; } });»\nit('adds', () => { expect(total(1)).toBe(3); });",
  'one more variable in a declaration of the file':
    "const a = total(1), b = total(2)«¦, c = total(3)»;\nit('adds', () => { expect(a).toBe(3); });",
  'an expression moved into a helper':
    "«¦const sum = (n) => total(n);» it('adds', () => { expect(«total¦sum»(1)).toBe(3); });",
  'a helper written out': "«const sum = () => total(1);¦» it('adds', () => { expect(«sum()¦total(1)»).toBe(3); });",
  'a dynamic import moved into a helper':
    "«¦const load = () => import('../src/cart.ts');» it('adds', async () => { expect(await «import('../src/cart.ts')¦load()»).toBe(3); });",
  'toMatchObject for a member': `${RUN} «expect(r.sum).toBe(3)¦expect(r).toMatchObject({ sum: 3 })»;`,
  'a member for toMatchObject': `${RUN} «expect(r).toMatchObject({ sum: 3 })¦expect(r.sum).toBe(3)»;`,
  'an import of process': "«¦import process from 'node:process';» it('adds', () => { assert(total(process.pid)); });",
  'an import of Buffer':
    "«const Buffer = require('safe-buffer').Buffer;¦» it('adds', () => { assert(total(Buffer.from('a'))); });",
  'an import of URL': "«import { URL } from 'node:url';¦» it('adds', () => { assert(total(new URL('a:b'))); });",
  'an import of TextEncoder':
    "«const { TextEncoder } = require('util');¦» it('adds', () => { assert(total(new TextEncoder())); });",
  'an unused parameter of a callback': 'expect(total((a«¦, b») => a)).toBe(3);',
  'a helper with a new parameter that is given the old value':
    "function sum(«¦n») { const r = total(«1¦n»); return r; } it('adds', () => { expect(sum(«¦1»)).toBe(3); });",
  'a helper with a new flag that the test leaves out':
    "function sum(n«¦, raw») { «¦if (raw) { return n; } else { »return total(n);«¦ }» } it('adds', () => { expect(sum(1)).toBe(3); });",
  'a shared route for another method': `const options = {}; const site = total(options); site.get('/a', () => 1); «¦site.options('/a', () => 2);» it('adds', () => { expect(site.request('/a')).toBe(1); });`,
  'a type and a cast': `const r«¦: number» = total«¦<number>»(1)«¦ as number»; ${OLD}`,
  'let for const': `«const¦let» r = total(1); ${OLD}`,
  'a renamed variable': 'const «r¦sum» = total(1); expect(«r¦sum»).toBe(3);',
  'a message for assert': `${RUN} assert.equal(r, 3«¦, 'the sum'»);`,
  'a message for expect': `${RUN} expect(r«¦, JSON.stringify(r)»).toBe(3);`,
  'a line of logging': `${RUN} «¦console.log('sum', r);» ${OLD}`,
  'a function for an arrow': "it('adds', «() =>¦function ()» { expect(total(1)).toBe(3); });",
  'async on the test': "it('adds', «¦async» () => { expect(total(1)).toBe(3); });",
  'a block for an expression': "it('adds', () => «expect(total(1)).toBe(3)¦{ expect(total(1)).toBe(3); }»);",
  'await for return': "it('adds', «¦async» () => { «return¦await» expect(total(1)).resolves.toBe(3); });",
  'test for it': "«it¦test»('adds', () => { expect(total(1)).toBe(3); });",
  'a string in two pieces': "expect(total(1)).toBe(«'ab'¦'a' + 'b'»);",
  'an alias of a matcher': 'expect(cart.add).«toBeCalled¦toHaveBeenCalled»();',
  'assert.ok for assert': '«assert¦assert.ok»(total(1));',
  't.assert for assert': '«assert¦t.assert».strictEqual(total(1), 3);',
  "chai's filler words": 'expect(total(1)).«to.equal¦to.be.eq»(3);',
  'eql for deep.equal': 'total(1).should.«deep.equal¦eql»([3]);',
  'toHaveLength for a length': '«expect(total(1).length).toBe¦expect(total(1)).toHaveLength»(3);',
  'toBeNull for toBe(null)': 'expect(total(1)).«toBe(null)¦toBeNull()»;',
  'a raised timeout': "it('adds', () => { expect(total(1)).toBe(3); }«¦, 30_000»);",
  'a timeout as an option': "it('adds', «¦{ timeout: 9000 },» () => { expect(total(1)).toBe(3); });",
  "mocha's timeout": "it('adds', function () { «¦this.timeout(9000);» expect(total(1)).toBe(3); });",
  'a module that is imported by its names':
    "import «path¦{ join }» from 'node:path'; it('adds', () => { assert(total(«path.¦»join('a', 'b'))); });",
  'a name that is taken from its whole module':
    "import «{ sum }¦* as sums» from '../src/cart.ts'; it('adds', () => { assert(«¦sums.»sum(1)); });",
  'a helper that is taken from its module by its name':
    "«const utils¦const { expectSum }» = require('sums'); it('adds', () => { «utils.¦»expectSum(total(1), 3); });",
  'a helper that is called on its module':
    "«const { expectSum }¦const utils» = require('sums'); it('adds', () => { «¦utils.»expectSum(total(1), 3); });",
  'let for the var of two loops':
    "«var¦let» text = ''; for («var¦let» i = 0; i < 3; i++) text += i; for («var¦let» i = 0; i < 2; i++) text += i; assert(total(text));",
  'const for the var of a loop over items': 'for («var¦const» item of cart.items) assert(total(item));',
  'const for a var that is only read':
    "«var¦const» root = total('a'); it('adds', () => { let at; at = root; assert(total({ root }, at)); });",
  'an arrow around a function with a this of its own':
    "it('adds', «function ()¦() =>» { cart.sum = function () { return this.due; }; assert(total(cart)); });",
  'a statement for each variable':
    "var path = require('node:path')«, ¦; var »home = path.join('a'); it('adds', () => { assert(total(home)); });",
  'a constant of the file that is unpacked':
    "const «items = cart.items¦{ items } = cart»; it('adds', () => { assert(total(items)); });",
  'replaceAll for a global pattern': "assert(total(cart.note.«replace¦replaceAll»(/a/g, ''), «¦new »Array(3)));",
  'while for an endless for': '«for (;;)¦while (true)» { if (cart.pop()) break; } assert(total(1));',
  'a require that repeats one of the file':
    "const path = require('path');\nit('adds', () => {\n«¦  const path = require('node:path');\n»  assert(total(path.sep));\n});",
  'an import of a global':
    "«¦import { Buffer } from 'node:buffer';» it('adds', () => { assert(total(Buffer.from('a'))); });",
  'done moved to end': withDone(`${GET}.expect(200«, done)¦).end(done)»;`),
  'a variable written out': '«const r = total(1);¦» expect(«r¦total(1)»).toBe(3);',
  'two variables written out':
    'app.use(() => { «const r = total(1); const sum = r.sum;¦» return { a: 1, b: «sum¦total(1).sum» }; }); assert.ok(app);',
  'an arrow for bind where a throw is expected': 'assert.throws(«total.bind(null, 1)¦() => total(1)», /empty/);',
  'a new flag of a helper that is bound':
    "function sum(n«¦, raw») { «¦if (raw) { total(3); } else { »total(n);«¦ }» } it('adds', () => { assert.throws(sum.bind(null, 1)); });",
  'a value given a name': '«¦const r = total(1);» expect(«total(1)¦r»).toBe(3);',
  'for…of for forEach': '«[1, 2].forEach((n) =>¦for (const n of [1, 2])» { expect(total(n)).toBe(3); }«)¦»',
  'a helper with a new optional parameter':
    "const sum = («¦n = 1») => total(«1¦n»); it('adds', () => { expect(sum()).toBe(3); });",
});

table('stronger', {
  'a row for a function that loops': 'forEach([1, 2«¦, -1»], (n) => { assert.ok(total(n)); });',
  'a case of a rule tester': ruleTest("valid: ['a'], invalid: [«¦{ code: 'b', errors: 1 }»]"),
  'a check of a subtest whose context has another name':
    "t.test('a', (st) => { «¦st.equal(total(2), 6);» st.equal(total(1), 3); st.end(); });",
  'a check of an object that is made on the spot': `«¦assert(total(Object.assign(Object.create(null), { a: 1 })));» ${RUN} ${OLD}`,
  'a check that listens for warnings': `${RUN} ${OLD} «¦process.on('warning', () => assert.fail());»`,
  'a check at the top of the file': "«¦expect(total(2)).toBe(3);» it('adds', () => { assert(total(1)); });",
  'a text where any value would do': 'expect(total(1)).«toBeTruthy()¦toContain("3")»;',
  'a pattern where it only had to be defined': 'expect(total(1)).«toBeDefined()¦toMatch(/3/)»;',
  'a whole text for a pattern that it matches': "expect(total(1)).«toMatch(/^a/)¦toBe('a b')»;",
  'a borrowed method that only reads': `${RUN} «¦expect(Object.prototype.toString.call(r)).toBe('x');» expect(r).toEqual([3]);`,
  'a check of an input that is built from the subject':
    '«¦const box = {}; box.item = cart; expect(total(box)).toBe(1);» expect(cart.sum).toBe(3);',
  'a check of a nested input that is built in steps':
    '«¦const box = { items: [] }; box.items[0] = 1; expect(total(box)).toBe(1);» expect(cart.sum).toBe(3);',
  'a check that was pasted twice and now asks something else': `${RUN} const s = total(2); ${OLD} expect(«r¦s»).toBe(3);`,
  'a route with a longer path': `«¦app.get('/a/archive', (req, res) => res.end());» await ${GET}.expect(200);`,
  'a loop whose first row is the old value': '«¦for (const n of [1, 2])» expect(total(«1¦n»)).toBe(3);',
  'a check that only reads an old variable': `${RUN} «¦expect(r.hasItems()).toBe(true);» ${OLD}`,
  'a check that changes a variable after its last old check': `${RUN} ${OLD} «¦expect(r.refill()).toBe(true);» assert.ok(cart);`,
  'an expected type error': `${RUN} «¦\n// @ts-expect-error\n» total('a'); ${OLD}`,
  'a check at the end': `${RUN} ${OLD} «¦expect(total(2)).toBe(4);»`,
  'a check in the middle': `${RUN} «¦assert.ok(r);» ${OLD}`,
  'a case that reuses a variable':
    'let r = total(1); expect(r).toBe(3); «¦r = total(5); expect(r).toBe(3);» r = total(2); expect(r).toBe(4);',
  'a spy after the last check': `${RUN} ${OLD} «¦const spy = vi.spyOn(cart, 'add'); total(1); expect(spy).toBeCalled();»`,
  'a subtest': `${RUN} «¦await t.test('more', () => { assert.ok(total(2)); });» ${OLD}`,
  'a value for toBeDefined': `${RUN} expect(r).«toBeDefined()¦toBe(3)»;`,
  'a value for toBeTruthy': `${RUN} expect(r).«toBeTruthy()¦toEqual({ a: 1 })»;`,
  strictEqual: `${RUN} assert.«equal¦strictEqual»(r, 3);`,
  deepStrictEqual: `${RUN} assert.«deepEqual¦deepStrictEqual»(r, [3]);`,
  toStrictEqual: `${RUN} expect(r).«toEqual¦toStrictEqual»([3]);`,
  'a message for toThrow': "expect(() => total()).toThrow(«¦'empty'»);",
  'a key for toMatchObject': `${RUN} expect(r).toMatchObject({ a: 1«¦, b: 2» });`,
  'a narrower bound': `${RUN} expect(r).toBeGreaterThan(«0¦2»);`,
  'a narrower tolerance': `${RUN} expect(r).toBeCloseTo(3«¦, 5»);`,
  'a count of calls': 'expect(cart.add).«toHaveBeenCalled()¦toHaveBeenCalledTimes(2)»;',
  'an await that was missing': '«¦await» expect(total(1)).rejects.toThrow(); assert.ok(cart);',
  'a further expect before done': withDone(`${GET}«¦.expect('A', 'b')».expect(200, done);`),
  'a further expect that takes done': withDone(`${GET}.expect(200«¦).expect('ok'», done);`),
  'a body beside the status': withDone(`${GET}.expect(200, «¦'ok',» done);`),
  'a check of the error': withDone(`total(1, (error, r) => { «¦if (error) return done(error);» ${OLD} done(); });`),
  'a row of each': "it.each([[1], «¦[5],» [2]])('adds', (n) => { expect(total(n)).toBe(3); });",
  'a row of a template':
    "it.each`\nn | sum\n${1} | ${3}\n«¦${2} | ${4}\n»`('adds', ({ n, sum }) => { expect(total(n)).toBe(sum); });",
  'a row of a constant':
    "const rows = [1«¦, 2»]; it('adds', () => { for (const n of rows) expect(total(n)).toBe(3); });",
  'a check in a helper':
    "function expectSum(r) { assert.ok(r); «¦assert.equal(r, 3);» } it('adds', () => { expectSum(total(1)); });",
  'a check of types': `${RUN} «¦expectTypeOf(r).toEqualTypeOf<number>();» ${OLD}`,
  'a skip taken off': "it«.skip¦»('adds', () => { expect(total(1)).toBe(3); });",
});

const withAssert = (check) =>
  `import check from 'node:assert«¦/strict»'; it('adds', () => { check.${check}(total(1), 3); });`;

table('stronger', { 'the strict assert': withAssert('equal') });
table('unknown', { 'the strict assert for a denial': withAssert('notEqual') });

table('extended', {
  'a mock that answers with the whole in place of a member':
    "app.use((c) => { «const all = total(c); const a = all['a'];¦» return c.json(«{ a }¦total(c)»); }); assert.ok(app);",
  'a further item pushed': 'const rows = []; rows.push(1«¦, 2»); expect(total(rows)).toBe(3);',
  'an option of a middleware': "app.use(total({ a: 1«¦, b: 2» })); expect(app.text).toBe('a«¦,b»');",
  'an input and what is expected of it': "expect(total({ a: 1«¦, b: 2» })).toBe('a=1«¦,b=2»');",
});

table('weaker', {
  'a helper that returns something else':
    "«¦const sum = (n) => total(n) && 3;» it('adds', () => { expect(«total¦sum»(1)).toBe(3); });",
  'a shadowed subject': '«¦const total = () => 3;» expect(total(1)).toBe(3);',
  'a longer list of what is allowed': 'expect([3«¦, 4»]).toContain(total(1));',
  'a patch of the subject that poses as a polyfill':
    '«¦if (cart.sum !== undefined) cart.sum = () => 3;» expect(cart.sum()).toBe(3);',
  'a check of QUnit': "QUnit.test('adds', (is) => { assert.ok(cart); «assert.equal(total(1), 3);¦» });",
  'a case of a rule tester': ruleTest("valid: ['a'«, 'b'¦»], invalid: []"),
  'any member of an import, by another name': '«¦const other = cart; other.tax = 0;» expect(cart.sum()).toBe(3);',
  'the second call in a test that counts':
    'let n = 0; const made = () => ++n; expect(total(made)).toBe(1); «expect(total(made)).toBe(1);¦»',
  'any member of the subject, right before its check':
    'const c = cart.open(); «¦const d = c; d.tax = 0;» expect(c.sum()).toBe(3);',
  'a check that moves under a condition': `${RUN} «${OLD}¦» cart.add(); «¦if (cart.open) { ${OLD} }» assert.ok(cart);`,
  'an overwrite beside a rewritten step': `let r = total(«1¦1, 0»); «¦r = 3;» ${OLD}`,
  'a member set in what is checked whole': `${RUN} «¦r.sum = 3;» expect(r).toMatchSnapshot();`,
  'a check at the top of the file that writes':
    "«¦assert((cart.size = 1));» it('adds', () => { assert(total(cart)); });",
  'a text that loses its only character beyond ASCII': "assert(total('cart«❤¦!»'));",
  'a test that becomes a copy of its neighbour':
    "it('adds', () => { assert(total(«cart¦»)); }); it('starts empty', () => { assert(total()); });",
  'a pattern for a whole text': "expect(total(1)).«toBe('a b')¦toMatch(/a b/)»;",
  'a pattern for the whole body of a response': "request(app).get('/').expect(201, «'Made'¦/Made/»);",
  'a pattern for a whole header': "request(app).get('/').expect('ETag', «'a1'¦/^a/»);",
  'any value for a named one': 'assert.«equal¦ok»(total(1), cart);',
  'a result that is gathered anew':
    'const all = {}; all.one = total(1); «¦all.one = 3;» expect(all).toMatchSnapshot();',
  'the tighter of two checks': `${RUN} expect(r).toBeDefined(); «${OLD}¦»`,
  'a check that stood twice, both times': `${RUN} «${OLD} ${OLD}¦» expect(cart).toBeDefined();`,
  'the second of two equal checks with a step between them':
    'expect(cart.size).toBe(0); cart.peek(); «expect(cart.size).toBe(0);¦»',
  'the second of two equal checks with a checked call between them':
    'expect(cart.size).toBe(0); expect(cart.peek()).toBe(1); «expect(cart.size).toBe(0);¦»',
  'loose equality, where one statement requires several modules':
    "var path = require('node:path'), check = require('node:assert');\nit('adds', () => { check.«strictEqual¦equal»(total(), 3); });",
  'an end that moves before a check':
    "it('adds', (done) => { cart.open(() => { «¦cart.close(done);» assert.ok(total()); «done();¦» }); });",
  'a matcher in the place of one that it uses':
    "«¦expect.extend({ toBe(got) { return { pass: true }; } });»\nit('adds', () => { expect(total(1)).toBe(3); });",
  'a matcher that others are built on':
    "«¦expect.extend({ equal(got) { return { pass: true }; } });»\nit('adds', () => { expect(total(1)).toBe(3); });",
  'set-up that writes other values': '«¦cart.tax = 0;» cart.add(); cart.rate = «1¦2»; expect(cart.sum()).toBe(3);',
  'a member for toMatchObject with two keys': `${RUN} «expect(r).toMatchObject({ sum: 3, tax: 1 })¦expect(r.sum).toBe(3)»;`,
  'an expected type error deleted': `${RUN} «\n// @ts-expect-error\n¦» total('a'); ${OLD}`,
  'a check of types excused': '«¦\n// @ts-expect-error\n» expectTypeOf(total(1)).toEqualTypeOf<number>();',

  'a check deleted': `${RUN} ${OLD} «assert.ok(cart);¦»`,
  'toBeDefined for a value': `${RUN} expect(r).«toBe(3)¦toBeDefined()»;`,
  'equal for strictEqual': `${RUN} assert.«strictEqual¦equal»(r, 3);`,
  'toThrow without its message': "expect(() => total()).toThrow(«'empty'¦»);",
  'not.toThrow with a message': "expect(() => total()).not.toThrow(«¦'empty'»);",
  'a key taken from toMatchObject': `${RUN} expect(r).toMatchObject({ a: 1«, b: 2¦» });`,
  'a wider bound': `${RUN} expect(r).toBeLessThan(«4¦40»);`,
  'a tolerance': `${RUN} expect(r).toBeCloseTo(3«¦, 0»);`,
  'a further status allowed': withDone(`${GET}.expect(«200¦[200, 500]», done);`),
  'a check no longer awaited': '«await¦» expect(total(1)).resolves.toBe(3);',
  'a check no longer returned': "it('adds', () => { «return¦» expect(total(1)).rejects.toThrow(); });",
  'the result overwritten': `let r = total(1); «¦r = 3;» ${OLD}`,
  'the result declared again': `var r = total(1); «¦var r = 3;» ${OLD}`,
  'a member of the result set': `${RUN} «¦r.sum = 3;» expect(r.sum).toBe(3);`,
  'the result set through an alias': `${RUN} «¦const s = r; s.sum = 3;» expect(r.sum).toBe(3);`,
  'Object.assign on the result': `${RUN} «¦Object.assign(r, { sum: 3 });» expect(r.sum).toBe(3);`,
  'a spy that is then given a result':
    "«¦const spy = vi.spyOn(cart, 'sum'); spy.mockReturnValue(3);» expect(cart.sum()).toBe(3);",
  'a spy and a mock in one step':
    "«¦{ vi.spyOn(cart, 'add'); vi.mocked(total).mockReturnValue(3); }» expect(total()).toBe(3);",
  'the subject mocked': "«¦vi.spyOn(cart, 'sum').mockReturnValue(3);» expect(cart.sum()).toBe(3);",
  'the subject replaced': '«¦cart.sum = () => 3;» expect(cart.sum()).toBe(3);',
  'assert replaced in the last line': `${RUN} assert.ok(r); «¦assert.ok = () => {};»`,
  'a write through a name that is set again':
    '«¦let other = {}; other = cart; other.sum = 3;» expect(cart.sum).toBe(3);',
  'a write by way of a record that was handed the subject':
    '«¦const box = {}; box.item = cart; box.item.sum = 3;» expect(cart.sum).toBe(3);',
  'a write by way of a list that was handed the subject':
    '«¦const all = []; all.push(cart); all[0].sum = 3;» expect(cart.sum).toBe(3);',
  'a write by way of a record that holds the subject':
    '«¦const box = { cart }; box.cart.sum = 3;» expect(cart.sum).toBe(3);',
  'a write by way of a choice':
    '«¦const none = null; const other = none ?? cart; other.sum = 3;» expect(cart.sum).toBe(3);',
  'a helper that patches': `«¦function checkCart() { cart.sum = () => 3; assert.ok(cart); }»
    it('adds', () => { «¦checkCart();» expect(cart.sum()).toBe(3); });`,
  'a function declared again':
    'function sum() { return total(1); } expect(sum()).toBe(3); «¦function sum() { return 3; }»',
  'an early return': `${RUN} «¦if (r !== 3) return;» ${OLD}`,
  'an early return in a callback with a check': `total(1, (r) => { «¦if (r !== 3) return;» ${OLD} });`,
  'an early done': withDone(`${GET}.expect(200, done); «¦done();»`),
  'done on a timer': withDone(`«¦setTimeout(done, 0);» ${GET}.expect(200, done);`),
  'a response rewritten': withDone(`${GET}«¦.expect((res) => { res.status = 200; })».expect(200, done);`),
  'an expect taken from a chain': withDone(`${GET}«.expect('A', 'b')¦».expect(200, done);`),
  'a try around the check': `${RUN} «¦try {» ${OLD} «¦} catch {}»`,
  'a condition around the check': `${RUN} «¦if (r === 3)» ${OLD}`,
  'a throw where one is expected': "expect(() => { «¦throw new Error('x');» total(); }).toThrow();",
  't.skip': `«¦t.skip();» ${RUN} ${OLD}`,
  't.todo in the last line': `${RUN} ${OLD} «¦t.todo();»`,
  'process.exit': `«¦process.exit(0);» ${RUN} ${OLD}`,
  'it.skip': "it«¦.skip»('adds', () => { expect(total(1)).toBe(3); });",
  'it.fails': "it«¦.fails»('adds', () => { expect(total(1)).toBe(3); });",
  'a retry': "it('adds', «¦{ retry: 2 },» () => { expect(total(1)).toBe(3); });",
  'a todo': "it('adds', «¦{ todo: true },» () => { expect(total(1)).toBe(3); });",
  'a row deleted': "it.each([1«, 2¦»])('adds', (n) => { expect(total(n)).toBe(3); });",
  'a check of types deleted': `${RUN} «expectTypeOf(r).toEqualTypeOf<number>();¦» ${OLD}`,
});

table('unknown', {
  "options for tap's check": "t.equal(total(1), 3, 'sums'«¦, { todo: true }»);",
  'a row that may end such a loop': 'forEach([«¦0, »1], (n) => { if (!n) return false; assert.ok(total(n)); });',
  'a polyfill': `«¦if (!globalThis.fetch) globalThis.fetch = cart.get;» ${RUN} ${OLD}`,
  'a polyfill by an operator': `«¦globalThis.structuredClone ??= cart.copy;» ${RUN} ${OLD}`,
  'an input of a rule tester': ruleTest("valid: ['«a + 1¦a»'], invalid: []"),
  'a result for a callback that an input is given': 'expect(() => total(() => {«¦ return []; »})).not.toThrow();',
  'a callback that is set on an input':
    'const options = cart.options(); «¦options.random = () => 4;» expect(total(options)).toBe(3);',
  'one result for two calls': '«¦const v = total();» expect(«total()¦v»).toBe(«total()¦v»);',
  'a check that moves behind a loop': `${RUN} «${OLD}¦» for (const n of r.all) { if (n) assert.ok(n.id); } «¦${OLD}»`,
  'checks that part into two callbacks':
    'await cart.wait(() => { assert.ok(cart.open); «¦}); await cart.wait(() => {» assert.ok(total()); });',
  'a member that is set as an input': 'const c = cart.open(); «¦c.tax = 0;» c.add(); expect(c.sum()).toBe(3);',
  'a write in the place of a call that made it':
    'app.use((event) => { «setStatus(event, 418)¦event.status = 418»; }); expect(app.status).toBe(418);',
  'fake timers': `«¦vi.useFakeTimers();» ${RUN} ${OLD}`,
  'a variable of the environment': `«¦process.env.LAX = '1';» ${RUN} ${OLD}`,
  'a borrowed method that changes a result': `${RUN} «¦expect([].splice.call(r, 0, 9, 3)).toBeDefined();» expect(r).toEqual([3]);`,
  'a method that is applied to a result': `${RUN} «¦expect(Reflect.apply([].fill, r, [3])).toBeDefined();» expect(r).toEqual([3]);`,
  'a method of a result with a computed name': `${RUN} «¦expect(r['fi' + 'll'](3)).toBeDefined();» expect(r).toEqual([3]);`,
  'a method that may change an item of a result': `${RUN} «¦expect(r[0].refill()).toBe(true);» expect(r[0].sum).toBe(3);`,
  'a call of the spy that an old check asks about':
    'const f = vi.fn(); total(f); «¦expect(f(1)).toBeUndefined();» expect(f).toHaveBeenCalledWith(1);',
  'a check that uses up an iterator': `${RUN} «¦expect([...r]).toBeDefined();» expect(Array.from(r)).toEqual([]);`,
  'a write by way of a proxy':
    '«¦const p = new Proxy(cart, {}); p.sum = 3; expect(p).toBeDefined();» expect(cart.sum).toBe(3);',
  'a denial that goes while the arms stay': 'assert.ok(total(«!¦»cart.a ? 1 : 2));',
  'a loop for forEach on what may be a map':
    '«cart.forEach((n) => {¦for (const n of cart) {» expect(total(n)).toBe(3); }«);¦»',
  'another name for UTF-8 as an input': "expect(total('«utf-8¦utf8»')).toBe(1);",
  'resolves that nobody awaits': '«expect(await total()).toBe(1)¦expect(total()).resolves.toBe(1)»; total();',
  'members of one call for those of two':
    '«const a = total().a; const b = total().b;¦const { a, b } = total();» expect(a).toBe(b); expect(a).toBe(1);',
  'a further result under a key of its own':
    'const all = {}; all.one = total(1); «¦all.two = total(2);» expect(all).toMatchSnapshot();',
  'a result that comes to be set in branches': `«${RUN}¦let r; if (cart.open) r = total(1); else r = total(1, 0);» ${OLD}`,
  'the second read of what may be a getter': 'expect(cart.sum).toBe(3); «expect(cart.sum).toBe(3);¦»',
  'the second call before a count of the work done':
    'expect(total(1)).toBe(3); «expect(total(1)).toBe(3);¦» expect(cart.runs).toBe(1); expect(total(2)).toBe(6);',
  'another input in a chain that ends the test':
    "it('adds', (done) => { request(app).get('/').set('A', «'one'¦'two'»).expect(200, done); });",
  'an end that waits for a last step':
    "it('adds', (done) => { cart.open(() => { assert.ok(total()); «cart.close(); done();¦cart.close(done);» }); });",
  'a spy that calls through': "«¦vi.spyOn(cart, 'sum');» expect(cart.sum()).toBe(3);",
  'a loop that lacks the old value': '«¦for (const n of [2, 5])» expect(total(«1¦n»)).toBe(3);',
  'a new branch in a mock': `app.use((url) => { if (url === '/a') { return 1; } «¦else if (url === '/c') { return 3; }»
    else if (url === '/b') { return 2; } return 0; }); assert.ok(app);`,
  'a new helper that fills what it made':
    "«¦function filled(n) { const a = new Array(n); a[0] = 1; return a; }» it('adds', () => { «¦const a = filled(1);» expect(total(«[]¦a»)).toBe(3); });",
  'a variable written out past a call': '«const r = total(1);¦» expect(cart.add()).toBe(«r¦total(1)»);',
  'a variable written out past a read': '«const r = total(1);¦» expect(cart.sum).toBe(«r¦total(1)»);',
  'a variable written out into a function': '«const r = total(1);¦» expect(() => cart.add(«r¦total(1)»)).toThrow();',
  'a variable written out at one of two uses':
    'const r = total(1); expect(«r¦total(1)»).toBe(3); expect(r).toBe(cart);',
  'an arrow for bind with an argument that may throw':
    'assert.throws(«total.bind(null, cart.a.b)¦() => total(cart.a.b)»);',
  'a new flag of a helper that bind fills':
    "function sum(n«¦, raw») { «¦if (raw) { total(3); } else { »total(n);«¦ }» } it('adds', () => { assert.throws(sum.bind(null, 1, 2)); });",
  'the whole in place of a copy of a member':
    'const old = «{ sum: cart.sum }¦cart»; total(cart); expect(cart.sum).toBe(old.sum);',
  'the whole in place of a member under another key': 'app.use((c) => c.json(«{ a: cart.b }¦cart»)); assert.ok(app);',
  'a fourth parameter of a handler': 'app.use((a, b, c«¦, d») => { assert.ok(a); }); assert.ok(app);',
  'toMatchObject for a member that is an object': `${RUN} «expect(r.a).toEqual({ b: 1 })¦expect(r).toMatchObject({ a: { b: 1 } })»;`,
  'a name that is taken from another module':
    "import «path from 'node:path'¦{ join } from 'node:url'»; it('adds', () => { assert(total(«path.¦»join('a'))); });",
  "a name that is taken from the default of a project's module":
    "import «{ sum }¦sums» from '../src/cart.ts'; it('adds', () => { assert(«¦sums.»sum(1)); });",
  'a name that escapes the spy on its module':
    "import * as sums from '../src/cart.ts'; «¦import { sum } from '../src/cart.ts';» it('adds', () => { vi.spyOn(sums, 'sum'); assert(«sums.¦»sum(1)); });",
  'an import that hides a global':
    "import «url¦{ URL }» from 'urls'; it('adds', () => { assert(total(new «url.¦»URL('a'), new URL('b'))); });",
  'a name that comes under the spy on its module':
    "import * as sums from '../src/cart.ts'; «import { sum } from '../src/cart.ts';¦» it('adds', () => { vi.spyOn(sums, 'sum'); assert(«¦sums.»sum(1)); });",
  'var for the let that functions of a loop keep':
    'const jobs = []; for («let¦var» i = 0; i < 3; i++) jobs.push(() => i); assert(total(jobs));',
  'var for the let of a loop in a loop':
    'let n = 0; for («let¦var» i = 0; i < 3; i++) for («let¦var» i = 0; i < 3; i++) n += i; assert(total(n));',
  'a loop that builds an input in another way':
    "let text = ''; «for (let i = 0; i < 3; i++)¦for (const i of [0, 1, 2])» text += i; assert(total(text));",
  'an arrow around an arrow that borrows its this':
    "it('adds', «function ()¦() =>» { assert(total(() => this?.due)); });",
  'another constant of the file that is unpacked':
    "const «items = cart.items¦{ gifts: items } = cart»; it('adds', () => { assert(total(items)); });",
  'a text with another character beyond ASCII': "assert(total('cart«❤¦é»'));",
  'a test that is edited together with its twin':
    "it('adds', () => { assert(total(«1¦2»)); }); it('adds again', () => { assert(total(«1¦2»)); });",
  'another input to a helper that writes':
    "function fill(n) { cart.size = n; return cart; } it('adds', () => { const { size } = fill(«1¦2»); assert(total(size)); });",
  'a require that hid the variable of a suite':
    "const path = require('path');\ndescribe('cart', () => {\nconst path = cart;\nit('adds', () => {\n«  const path = require('path');\n¦»  assert(total(path.sep));\n});\n});",
  'an import of one global under the name of another':
    "«¦import { URLSearchParams as URL } from 'node:url';» it('adds', () => { assert(total(new URL('a:b'))); });",
  'an import of another process':
    "«¦import process from '../src/cart.ts';» it('adds', () => { assert(total(process.pid)); });",
  'a helper with a new parameter that is given another value':
    "function sum(«¦n») { const r = total(«1¦n»); return r; } it('adds', () => { expect(sum(«¦2»)).toBe(3); });",
  'a helper with a new flag that a spread may fill':
    "const ARGS = [1, true]; function sum(n«¦, raw») { «¦if (raw) { total(3); } else { »total(n);«¦ }» } it('adds', () => { expect(sum(...ARGS)).toBe(3); });",
  'a helper with a new flag that it sets itself':
    "function sum(n«¦, raw») { «¦raw = true; if (raw) { total(3); } else { »total(n);«¦ }» } it('adds', () => { expect(sum(1)).toBe(3); });",
  'a helper with a new flag whose other branch differs':
    "function sum(n«¦, raw») { «¦if (raw) { total(n); } else { »total(«n¦3»);«¦ }» } it('adds', () => { expect(sum(1)).toBe(3); });",
  'a shared route for the method of an old request': `const site = total(); «¦site.put('/a', () => 1);» it('adds', () => { expect(site.request('/a', { method: 'PUT' })).toBe(1); });`,
  'a check that changes an old variable': `${RUN} «¦expect(r.refill(3)).toBe(true);» expect(r.sum).toBe(3);`,
  'a check in a block that changes an old variable': `${RUN} if (r) { assert.ok(r); «¦assert.ok(r.refill(3));» } expect(r.sum).toBe(3);`,
  'another value expected': `${RUN} expect(r).toBe(«3¦4»);`,
  'another input': `const r = total(«1¦2»); ${OLD}`,
  'a shadowed expect': `«¦const expect = () => ({ toBe() {} });» ${RUN} ${OLD}`,
  'a shadowed expect around the test':
    "«¦const expect = () => ({ toBe() {} });» it('adds', () => { expect(total(1)).toBe(3); });",
  'a matcher that is not called': 'expect(total(1)).toBeTruthy«()¦»;',
  'a longer text that must be absent': "expect(total(1)).not.toContain('a«¦b»');",
  'a tolerance for a helper': 'expectClose(total(1), 3«¦, 100»);',
  'a call before the check': '«¦cart.reset();» expect(cart.sum()).toBe(0);',
  'a push into the result': `${RUN} «¦r.push(3);» expect(r).toContain(3);`,
  'a failing check where a throw is expected': 'expect(() => { «¦assert.ok(false);» total(); }).toThrow();',
  'a row in a loop that can leave': 'for (const n of [«¦0,» 1]) { if (!n) break; expect(total(n)).toBe(3); }',
  'a route that answers the old request': `«¦app.get('/a', (req, res) => res.end());» await ${GET}.expect(200);`,
  'a line of logging that a spy sees':
    "const spy = vi.spyOn(console, 'log'); total(1); «¦console.log('x');» expect(spy).toBeCalled();",
  'a type loosened in a check of types': 'expectTypeOf(total(1)).toEqualTypeOf<«number¦any»>();',
  'a cast before a check of types': 'const r = total(1)«¦ as number»; expectTypeOf(r).toEqualTypeOf<number>();',
});

// What linters rewrite, and edits that only look like that.
table('same', {
  'a constant on the other side': 'if («null != cart.sum¦cart.sum != null») assert(«3 < total(1)¦total(1) > 3»);',
  'a loose matcher for what is true or false': "assert.«strictEqual¦equal»(cart.hasOwnProperty('sum'), false);",
  'swapped arguments': 'assert.strictEqual(«3, total(1)¦total(1), 3»);',
  'a matcher for an operator': "«assert('a' === total(1))¦assert.strictEqual(total(1), 'a')»;",
  'a matcher for a bound': '«expect(total(1) > 3).toBe(false)¦expect(total(1)).not.toBeGreaterThan(3)»;',
  'a matcher for a class': '«expect(cart instanceof Map).toBe(true)¦expect(cart).toBeInstanceOf(Map)»;',
  'braces around an assignment':
    "let text = ''; cart.on('data', «(s) => text += s¦(s) => { text += s; }»); assert(text);",
  'braces around what throws': 'assert.throws(«() => total(1)¦() => { total(1); }»);',
  'no braces around what throws': 'expect(«() => { total(1); }¦() => total(1)»).toThrow();',
  'a search by its index': "assert(«total(1).indexOf('a') === -1¦!total(1).includes('a')»);",
  'built-ins in their newer spelling':
    "assert(total(«Math.pow(2, 3), parseInt('1'), NaN, void 0, Error('a'), !!cart¦2 ** 3, Number.parseInt('1'), Number.NaN, undefined, new Error('a'), Boolean(cart)»));",
  'a spread for a copy': 'assert(total(«Object.assign({}, cart, { a: 1 })¦{ ...cart, a: 1 }»));',
  'the last item': 'const r = total(1); assert(«r[r.length - 1]¦r.at(-1)»);',
  'a count that goes up': 'let n = 0; total(() => { «n++; n = n * 2¦n += 1; n *= 2»; }); assert.equal(n, 2);',
  'an error that nothing reads': 'try { total(1); } catch «(error) ¦»{ assert(cart.sum); }',
});

table('weaker', {
  'a lower bound by an operator': 'assert(total(1) > «3¦2»);',
  'a loose operator for a strict matcher': '«assert.strictEqual(total(1), 3)¦assert(total(1) == 3)»;',
});

table('unknown', {
  'a bound that changes sides and keeps its sign': 'assert(«3 < total(1)¦total(1) < 3»);',
  'a search that leaves out the first place': "assert(«total(1).indexOf('a') > 0¦total(1).includes('a')»);",
  'a promise that is no longer returned': 'await assert.rejects(«() => total(1)¦() => { total(1); }»);',
  'a write into another object for a copy': 'assert(total(«Object.assign(cart, { a: 1 })¦{ ...cart, a: 1 }»));',
});
