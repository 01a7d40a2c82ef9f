import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dangerousCallFinder } from '../../../lib/skills/security/offline/dangerous-calls.ts';
import { findSecrets, redact } from '../../../schemas/secrets.ts';
import { loadParser } from '../../../scripts/support/parsers/parsers.ts';
import { createFolder, createRepo } from '../../support/repo.ts';
import { fakeKey, fakeText, fakeToken, LEDGER, places } from '../../support/security.ts';

const findDangerousCalls = await dangerousCallFinder({ parser: loadParser }, ['a.ts', 'a.py', 'a.go']);

/** `#{` stands for the start of a substitution, so that the cases can be plain strings. */
const hazards = (source, extension) =>
  findDangerousCalls(source.replaceAll('#{', '$\u007b'), extension).calls.map(
    (call) => call.hazard + (call.fromRequest ? '!' : ''),
  );

const CASES = {
  '.ts': {
    'code-injection': ['eval(text)', 'new Function("a", body)', 'import vm from "node:vm"; vm.runInNewContext(text)'],
    'code-injection!': ['const sum = req.body.sum\nlog(1)\neval(sum)'],
    'shell-injection': [
      'import { exec as run, spawn } from "node:child_process"; run(`ls #{folder}`)',
      'import * as cp from "child_process"; cp.execSync("ls " + folder)',
      'const { execSync: sh } = require("child_process"); const line = "ls " + a; sh(line)',
      'const exec = require("child_process").exec; exec("ls " + a)',
      'require("child_process").exec("ls " + a)',
    ],
    'query-injection': [
      'db.query(`SELECT * FROM users WHERE id = #{id}`)',
      'let sql = "DELETE FROM t"\nsql += " WHERE a LIKE \'%" + a + "\'"\nawait pool().execute(sql)',
      'let q = "DELETE FROM t"; ids.forEach((id) => { q += " OR id = " + id }); db.run(q)',
      'const q: string = "DELETE FROM t WHERE id = " + id; db.run(q)',
      'users.find({ $where: "this.a > " + a })',
    ],
    'path-traversal!': ['const fs = require("fs"); fs.readFile(join(base, req.query.name), done)'],
    'open-redirect!': ['res.redirect(req.query.next)'],
    'signing-key': ['import jwt from "jsonwebtoken"; jwt.sign(user, "words")'],
    'unverified-peer': ['new Agent({ rejectUnauthorized: false })', 'process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0"'],
    '': [
      '// eval(text)\nconst a = "eval(text)"; const b = /eval(text)/',
      'eval("1 + 1"); new Function("return this"); page.eval(text)',
      'class A { eval(text) { return text } }\ninterface B { eval(text: string): void }',
      'import { spawn } from "child_process"; pattern.exec("a" + b); exec("a" + b)',
      'import { exec } from "child_process"; exec(`ls #{HOME_FOLDER}`)',
      'db.query("SELECT * FROM users WHERE id = $1", [id]); db.query(`SELECT * FROM #{table} WHERE id = ?`)',
      'db.execute(sql`SELECT * FROM users WHERE id = #{id}`)',
      'const text = "a" + req.body.a; function run(text) { db.query(text) }',
      'function a() { const q = "DELETE FROM t WHERE id = " + id } db.run(q)',
      'res.sendFile(req.params.name, { root }); res.redirect("/a/" + req.query.id)',
      'new Agent({ rejectUnauthorized: strict })',
    ],
  },
  '.py': {
    'code-injection': ['exec(text)'],
    'shell-injection': [
      'from os import path, system as run\nrun("ls " + a)',
      'import subprocess as sp\nsp.run(a, shell=True)',
    ],
    'query-injection': [
      'cursor.execute(f"SELECT a FROM t WHERE b = {b}")',
      'q = "UPDATE t SET a = \'%s\'" % a\ncursor.execute(q)',
      'cursor.execute("""INSERT INTO t VALUES (1, {})""".format(a))',
    ],
    'template-injection!': [
      'from flask import (a,\n render_template_string)\nrender_template_string("<b>" + request.args["n"])',
    ],
    'unsafe-deserialization': ['pickle.loads(data)', 'yaml.load(data)', 'yaml.load(data, Loader=yaml.Loader)'],
    'path-traversal!': ['name = request.GET["n"]\nopen(name)'],
    'unverified-peer': ['requests.get(url, verify=False)'],
    '': [
      '"""eval(text)"""\n# eval(text)\nmodel.eval()\nast.literal_eval(text)\ndef eval(text): pass',
      'subprocess.run(["ls", a])\nsubprocess.run("ls", shell=True)',
      'cursor.execute("SELECT a FROM t WHERE b = %s", [b])',
      'cursor.execute("SELECT %s FROM t WHERE b = %%s" % column, [b])',
      'cursor.execute("UPDATE %s SET %s = %s" % (table, new, old))',
      'yaml.load(data, Loader=yaml.SafeLoader)\nopen(secure_filename(request.args["n"]))',
    ],
  },
  '.go': {
    'shell-injection': ['exec.Command("sh", "-c", line)', 'exec.CommandContext(ctx, "/bin/bash", "-c", "ls "+a)'],
    'query-injection': ['q := fmt.Sprintf(`SELECT a FROM t WHERE b = %s`, b)\nrows, err := db.QueryContext(ctx, q)'],
    'path-traversal!': ['os.ReadFile(r.URL.Query().Get("n"))'],
    'unverified-peer': ['c := &tls.Config{InsecureSkipVerify: true}', 'ssh.InsecureIgnoreHostKey()'],
    '': [
      'exec.Command("ls", "-c", a)',
      'db.Query(fmt.Sprintf("SELECT a FROM t WHERE b = %d", b))',
      '// InsecureSkipVerify: true',
    ],
  },
};

for (const [extension, groups] of Object.entries(CASES))
  test(`dangerous calls in ${extension} are told from their harmless twins`, () => {
    for (const [hazard, sources] of Object.entries(groups))
      for (const source of sources) assert.equal(hazards(source, extension).join(), hazard, source);
  });

test('broken code never stops the finders', () => {
  const words = 'eval exec db.query ( ) { } ` " , + = \n a import from require => $where :'.split(' ');
  const sources = fc.array(fc.constantFrom(...words), { maxLength: 30 });
  fc.assert(
    fc.property(sources, fc.constantFrom(...Object.keys(CASES)), (parts, extension) => {
      const source = parts.join(' ');
      return findDangerousCalls(source, extension).calls.every(({ line }) => line <= source.split('\n').length);
    }),
  );
});

test('redaction takes out the whole secret and keeps the lines', () => {
  const [aws, password] = [fakeText('aws', 40), fakeText('db', 12)];
  const url = (host) => ['postgres://app', `${password}@${host}/app`].join(':');
  const stripe = ['sk', 'live', fakeText('stripe', 24)].join('_');
  const text = `aws_secret_access_key = "${aws}"\n${fakeKey()}url = '${url('db.corp.io')}';\n${stripe}`;
  const clean = `aws_secret_access_key = "[redacted]"\n[redacted]\n\n\n\n\nurl = '${url('db.corp.io').replace(password, '[redacted]')}';\n[redacted]`;
  assert.equal(redact(text), clean);
  assert.deepEqual(findSecrets(clean, 'a'), []);
  assert.deepEqual(findSecrets(url('localhost'), 'a'), []);
  assert.equal(redact(`//host/:_authToken=${password}\r\n`, '.npmrc'), '//host/:_authToken=[redacted]\r\n');
});

test('a secret is found, and appears nowhere that troth prints or stores', async () => {
  const token = fakeToken();
  const repo = createRepo({
    'src/a.js': `const token = '${token}';\neval(text);\n`,
    'test/a.test.js': 'eval(text)',
  }).commit();
  const outputs = [
    await repo.ok('security', 'scan', '--date', '2026-01-02'),
    await repo.ok('security-resolver', 'show', 'SEC-001'),
    await repo.ok('security-resolver', 'show', 'SEC-002', '--format', 'json'),
    await repo.ok('security', 'context', 'src'),
    await repo.ok('security-resolver', 'resolve', '1', '--fixed', '--reason', `Revoked ${token}`),
  ];
  assert.match(outputs[0].stdout, /SEC-001 +high +src\/a\.js:1 +Secret in the repository: GitHub Token/);
  assert.match(outputs[0].stdout, /auth, injection, secrets, api, config, file got only the offline finders/);
  assert.match(outputs[0].stdout, /2 open/);
  assert.ok(outputs.every(({ output }) => !output.includes(token)));
  assert.equal(repo.run('grep', ['-rl', token, 'knowledge-base', '.git/troth']).stdout, '');
  const report = repo.read('knowledge-base/security/codebase-security/2026-01-02.md');
  assert.ok(report.includes(`Code commit \`${repo.git('rev-parse', 'HEAD')}\`.`));
});

test('a scan needs no git, and says what it could not read', async () => {
  const folder = createFolder({
    'a.py': '\ufeffimport os\r\nos.system(line)\r\n',
    'wide.py': Buffer.from('eval(text)', 'utf16le'),
    'broken.py': 'x = "',
    'huge.txt': 'x'.repeat(5_000_001),
    'vendor/lib.js': 'eval(text)',
  });
  const scan = await folder.json('security', 'scan');
  assert.deepEqual(places(scan), ['SEC-001 open a.py:2']);
  assert.match(scan.notes.join('\n'), /5 MB.*huge\.txt\n.*broken\.py\n.*not UTF-8.*wide\.py/);
  assert.equal((await folder.troth('security', 'scan', '--fail-on', 'medium')).exit, 1);
  assert.equal((await folder.troth('security-resolver', '--fail-on', 'high')).exit, 0);
  assert.match((await folder.troth('security-resolver', '--fail-on', 'low')).stdout, /Blocked: \d+ open finding/);
});

test('the secrets gate blocks only what is new', async () => {
  const repo = createRepo({ 'old.txt': fakeToken('old') }).commit();
  const check = () => {
    repo.git('add', '-A');
    return repo.troth('check', '--staged');
  };
  repo.write({ 'new.js': `\nconst token = '${fakeToken()}';\n` });
  assert.equal((await check()).exit, 1);

  repo.write({
    'knowledge-base/settings.json': { gates: { secrets: 'block' } },
    'old.txt': null,
    'moved.txt': fakeToken('old'),
  });
  const blocked = await check();
  assert.equal(blocked.exit, 1);
  assert.match(blocked.stdout, /new\.js:2 {2}this adds a secret: GitHub Token/);
  assert.doesNotMatch(blocked.output, /moved\.txt|ghp_/);

  await repo.ok('security', 'scan', 'new.js');
  await repo.ok('security-resolver', 'resolve', 'SEC-001', '--false-positive', '--reason', 'A sample');
  repo.write({ 'other.js': `'${fakeToken('two')}' // secretlint-disable-line` });
  assert.equal((await check()).exit, 0);
  assert.ok(repo.exists(LEDGER));
  repo.replace('new.js', fakeToken(), fakeToken('real'));
  assert.equal((await check()).exit, 1);
});

test('a file that could not be searched for secrets is named', async () => {
  const repo = createRepo({ '.env': Buffer.from(`TOKEN=${fakeToken()}\n`, 'utf16le'), 'logo.png': Buffer.alloc(9) });
  assert.match((await repo.json('security', 'scan')).notes[0], /^not UTF-8 text, so not searched: \.env$/);
});
