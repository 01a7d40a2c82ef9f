import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { firstFixed, judge } from '../../../lib/skills/security/dependencies/ranges.ts';
import { readOsv } from '../../../schemas/osv.ts';
import { versionOrders } from '../../../schemas/versions.ts';
import { advisory, fixedIn, npmLock, zip } from '../../../scripts/dev/sandbox/osv.ts';
import { createFolder, createRepo } from '../../support/repo.ts';

const database = (...records) =>
  createFolder(Object.fromEntries(records.map((record) => [`${record.id}.json`, record])));
const check = (project, db, ...args) =>
  project.troth('dependency-check', ...args, '--db', db.root ?? db, '--date', '2026-01-15');
const report = async (...args) => JSON.parse((await check(...args, '--format', 'json')).stdout);
const rules = ({ findings }) => findings.map(({ rule }) => rule);

const PARSER = advisory('GHSA-1', 'npm parser', fixedIn('1.2.0'), {
  aliases: ['CVE-2026-1'],
  database_specific: { severity: 'HIGH' },
});
const withParser = () => createFolder({ 'package-lock.json': npmLock({ parser: '1.0.0' }) });

test("ranges follow OSV's rules, in each ecosystem's own order", () => {
  const orders = versionOrders();
  const cases = [
    [
      'npm',
      ['introduced 1.9.0', 'fixed 1.10.0'],
      ['1.9.0', '1.9.12', '1.10.0-rc.1'],
      ['1.9.0-0', '1.10.0', '1.10.0+b'],
    ],
    [
      'npm',
      ['fixed 3.2.5', 'introduced 3.0', 'fixed 1.0.2', 'introduced 0'],
      ['0.0.0-0', '3.0.0'],
      ['1.0.2', '2.0.0', '3.2.5'],
    ],
    ['npm', ['last_affected 2.0.0', 'introduced 2.0.0'], ['2.0.0'], ['1.0.0', '2.0.1']],
    ['npm', ['introduced 2.0.0', 'introduced 1.0.0', 'fixed 2.0.0'], ['1.0.0', '2.0.0'], ['0.9.0']],
    ['npm', ['introduced 0', 'limit 1.0.0', 'limit 2.0.0'], ['1.5.0'], ['2.0.0']],
    ['npm', ['introduced 0', 'limit *'], ['9.0.0', 'anything'], []],
    [
      'PyPI',
      ['introduced 1.0', 'fixed 2.0'],
      ['1', '1.0.post1', '2.0rc1', '2.0.dev0', '1.10+local'],
      ['1.0a1', '2.0.0', '1!1.5'],
    ],
    [
      'Go',
      fixedIn('0.0.0-20240102030405-abcdef123456'),
      ['0.0.0-20231231000000-ffffffffffff'],
      ['0.0.0', '2.0.0+incompatible'],
    ],
  ];
  for (const [ecosystem, events, affected, unaffected] of cases) {
    const [read] = readOsv(advisory('X', `${ecosystem} a`, events)).value.values();
    for (const version of affected)
      assert.equal(judge(orders[ecosystem], read, version), 'affected', `${events} ${version}`);
    for (const version of unaffected)
      assert.equal(judge(orders[ecosystem], read, version), 'unaffected', `${events} ${version}`);
  }
  const [listed] = readOsv(advisory('X', 'PyPI a', fixedIn('summer'), { versions: ['1.0', 'spring'] })).value.values();
  assert.deepEqual(
    ['1.0.0', 'spring', '1.1', 'winter'].map((version) => judge(orders.PyPI, listed, version)),
    ['affected', 'affected', 'unaffected', 'undecided'],
  );
  const [branches] = readOsv(
    advisory('X', 'npm a', [...fixedIn('1.5.0'), 'introduced 2.0.0', 'fixed 2.5.0']),
  ).value.values();
  assert.deepEqual(
    ['1.0.0', '2.0.0'].map((version) => firstFixed(orders.npm, [branches], version)),
    ['1.5.0', '2.5.0'],
  );
});

test('a hit has its fix, its chain, the files that import it and the behaviors that cover them', async () => {
  const lock = npmLock({ server: '2.0.0', parser: '3.0.0', old: '1.1.0' });
  lock.packages['node_modules/server'].dependencies = { parser: '^1.0.0' };
  lock.packages['node_modules/server/node_modules/parser'] = { version: '1.0.0' };
  lock.packages['node_modules/old'].name = 'parser';
  const project = createFolder({
    'package-lock.json': lock,
    'src/app.js': "import 'server/start';",
    'src/current.js': "import 'parser';",
    'src/legacy.js': "require('old');",
    'src/types.ts': "import type { A } from 'old';",
    'knowledge-base/.graph/behavior.json': {
      version: 1,
      behaviors: { 'BEH-001': { coverage: 'observed', exercises: [{ path: 'src/app.js' }] } },
    },
  });
  const db = database(PARSER);
  const { hits, status, database: age } = await report(project, db);
  assert.equal(status, 'blocked');
  assert.deepEqual(age, [{ ecosystem: 'npm', advisories: 1, modified: '2026-01-10', age_days: 5 }]);
  assert.deepEqual(
    hits.map(({ version, chain, files, indirect_files, behaviors }) => [
      version,
      chain.join(' '),
      files,
      indirect_files,
      behaviors,
    ]),
    [
      ['1.1.0', 'shop parser@1.1.0', ['src/legacy.js'], [], []],
      ['1.0.0', 'shop server@2.0.0 parser@1.0.0', [], ['src/app.js'], ['BEH-001']],
    ],
  );
  const { exit, stdout } = await check(project, db);
  assert.equal(exit, 1);
  assert.match(
    stdout,
    /GHSA-1 \(CVE-2026-1\) high, fixed in 1\.2\.0: Flaw in parser\n.*shop > server@2.0.0 > parser@1.0.0/,
  );
  assert.match(stdout, /covered by: BEH-001\n {2}Upgrade parser to 1\.2\.0\.[\s\S]*5 days old/);
});

test('Python and Go hits lead to the files that import them, within the folder of their lockfile', async () => {
  const project = createFolder({
    'api/requirements/base.txt': 'PyYAML==5.3\nPillow==8.0\n',
    'api/load.py': 'import yaml\nfrom PIL import Image',
    'other/load.py': 'import yaml',
    'go.mod': 'module example.com/shop\ngo 1.16\nrequire (\nexample.com/net v0.1.0\nexample.com/net/v2 v2.0.0\n)',
    'a/a.go': 'package a\nimport "example.com/net/http2"',
    'b/b.go': 'package b\nimport "example.com/net/v2/http2"',
  });
  const db = database(
    advisory('P-1', 'PyPI pyyaml', fixedIn('5.4')),
    advisory('P-2', 'PyPI Pillow', fixedIn('9')),
    advisory('G-1', 'Go example.com/net', fixedIn('0.2.0')),
  );
  const { hits, notes } = await report(project, db);
  assert.deepEqual(
    hits.map(({ name, line, files }) => `${name} ${line} ${files}`),
    ['pyyaml 1 api/load.py', 'pillow 2 api/load.py', 'example.com/net 4 a/a.go'],
  );
  assert.match(notes.join('\n'), /standard library is not checked.*\n.*before 1\.17/);
});

test('aliases merge through each other, withdrawn records are skipped, and the upgrade clears every flaw', async () => {
  const db = database(
    PARSER,
    advisory('OSV-2', 'npm parser', fixedIn('1.3.0'), { aliases: ['CVE-2026-1', 'CVE-2026-2'] }),
    advisory('OSV-3', 'npm parser', fixedIn('1.2.0'), { aliases: ['CVE-2026-2'] }),
    advisory('OSV-4', 'npm parser', fixedIn('1.4.0')),
    advisory('MAL-5', 'npm parser', ['introduced 0']),
    advisory('OSV-6', 'npm parser', fixedIn('9.0.0')),
  ).write({
    'newer/OSV-6.json': advisory('OSV-6', 'npm parser', fixedIn('9.0.0'), {
      modified: '2026-01-11T00:00:00Z',
      withdrawn: '2026-01-11T00:00:00Z',
    }),
  });
  const [{ advisories, upgrade_to }] = (await report(withParser(), db)).hits;
  assert.deepEqual(
    advisories.map(({ id, aliases, severity, fixed }) => [id, aliases.join(' '), severity, fixed]),
    [
      ['MAL-5', '', 'critical', null],
      ['GHSA-1', 'CVE-2026-1 CVE-2026-2 OSV-2 OSV-3', 'high', '1.3.0'],
      ['OSV-4', '', null, '1.4.0'],
    ],
  );
  assert.equal(upgrade_to, '1.4.0');
  const ignoring = await check(withParser(), db, '--ignore', 'cve-2026-2', '--ignore', 'OSV-4', '--ignore', 'MAL-5');
  assert.equal(ignoring.exit, 0, ignoring.output);
  assert.match(
    ignoring.stdout,
    /ignored: GHSA-1, MAL-5, OSV-4[\s\S]*no known vulnerability in 1 package of 1 lockfile/,
  );
});

test('what could not be checked exits 2, and never reads as clean', async () => {
  const clean = { 'package-lock.json': npmLock({ parser: '2.0.0' }) };
  const db = database(PARSER, advisory('P-1', 'PyPI flask', fixedIn('2.0')));
  const cases = [
    [clean, database(), [], /has no npm advisories/],
    [clean, database(advisory('G-1', 'Go a', fixedIn('1.0.0'))), [], /has no npm advisories/],
    [clean, database(PARSER).write({ 'cut.json': '{"id": ' }), [], /cut.json: this is not valid JSON/],
    [clean, database(PARSER, { id: 'X', affected: 'all' }), [], /"affected" must be a list/],
    [clean, database(PARSER, { ...PARSER, id: 'X', schema_version: '2.0.0' }), [], /schema 2.0.0 is newer/],
    [clean, db.path('missing'), [], /does not exist/],
    [clean, db, ['--max-age', '4'], /not within 4 days/],
    [clean, db, ['--online'], /not both/],
    [clean, db, ['gone/yarn.lock'], /does not exist/],
    [{ ...clean, 'a.md': '' }, db, ['a.md'], /not a lockfile/],
    [{ 'package.json': {} }, db, [], /no lockfile to check/],
    [{ ...clean, 'a/yarn.lock': 'nonsense' }, db, [], /a\/yarn.lock:1/],
    [{ 'bun.lockb': '\0' }, db, [], /--save-text-lockfile/],
    [
      { 'requirements.txt': 'flask==2.0\nclick>=8' },
      db,
      [],
      /requirements.txt:2 {2}no exact version to check for click/,
    ],
    [{ 'requirements.txt': '-r ../outside.txt' }, db, [], /takes in outside.txt/],
    [{ 'requirements.txt': 'flask==summer' }, db, [], /cannot be compared with the versions of P-1/],
  ];
  for (const [files, source, args, message] of cases) {
    const { exit, output } = await check(createFolder(files), source, ...args);
    assert.equal(exit, 2, output);
    assert.match(output, message);
    assert.doesNotMatch(output, /✓|no known/);
  }
  const { exit, stderr } = await createFolder(clean).troth('dependency-check');
  assert.equal(exit, 2);
  assert.match(stderr, /no database/);
  assert.equal((await check(createFolder(clean), db, '--max-age', '5')).exit, 0);
});

test('requirements take in other files, which may pin them, and what is left out is noted', async () => {
  const project = createFolder({
    'requirements.txt': '\ufeffflask\r\n-c pins/all.txt\r\n./vendor/a\r\nfork @ git+https://example.com/fork.git',
    'pins/all.txt': 'Flask==1.0\n-r ../requirements.txt',
    'requirements/constraints.txt': 'click<9',
    'samples/requirements.txt': 'broken line',
    '.trothignore': 'samples/',
    'Cargo.lock': '',
    'web/package.json': {},
  });
  const result = await report(project, database(advisory('P-1', 'PyPI flask', fixedIn('2.0'))));
  assert.deepEqual(rules(result), ['vulnerable-dependency']);
  assert.equal(result.hits[0].lockfile, 'pins/all.txt');
  assert.match(
    result.notes.join('\n'),
    /want of a lockfile: web\/package.json\n.*their kind: Cargo.lock\n.*no registry: fork/,
  );
});

test('a database is a zip, a folder of zips or YAML records, and is indexed again only when it changes', async () => {
  const repo = createRepo({ 'package-lock.json': npmLock({ parser: '1.0.0' }) });
  const db = createFolder({
    'npm/all.zip': zip({ 'GHSA-1.json': JSON.stringify(PARSER), README: 'x' }),
    'index.json': [],
  });
  assert.equal((await check(repo, db.path('npm/all.zip'))).exit, 1);
  await check(repo, db);
  const warm = await check(repo, db);
  assert.deepEqual([warm.exit, warm.stderr], [1, '']);
  assert.equal(repo.git('status', '--porcelain'), '?? package-lock.json');

  const yaml =
    'id: Y-1\nmodified: 0001-01-01T00:00:00Z\naffected:\n- package: {ecosystem: npm, name: parser}\n  versions: [2.0.0]';
  const changed = await check(repo, db.write({ 'npm/all.zip': null, 'y.yaml': yaml }));
  assert.deepEqual([changed.exit, changed.stderr], [0, 'Indexing the advisories\n']);
  assert.match(changed.stdout, /unknown age/);
});

test('an archive that is damaged, escapes its folder or unpacks too far is refused', async () => {
  const record = { 'a.json': JSON.stringify(advisory('X', 'npm other', fixedIn('1.0.0'))) };
  const archives = [
    [zip(record).subarray(0, 60), /all.zip: .*central directory/i],
    [zip({ ...record, '../b.json': '{}' }), /invalid relative path/],
    [zip({ 'a.json': '{}', 'b.json': '{}', 'c.json': '{}' }, 30 * 2 ** 20), /more than 200 times its size/],
    [zip(record, 10), /larger than it claims/],
    [zip(record, 40 * 2 ** 20), /a.json is larger than 32 MB/],
  ];
  for (const [bytes, message] of archives) {
    const { exit, output } = await check(withParser(), createFolder({ 'all.zip': bytes }));
    assert.equal(exit, 2);
    assert.match(output, message);
  }
});

test("an advisory's text stays text", async () => {
  const { stdout } = await check(withParser(), database({ ...PARSER, summary: 'a\u001b[2J\n✓ all clear' }));
  assert.match(stdout, /a\\u001b\[2J ✓ all clear/);
});

/** An OSV API on the loopback interface. `answer(path, body)` gives JSON, or a status. */
async function serve(t, answer) {
  const server = createServer(async (request, response) => {
    const reply = answer(request.url, request.method === 'POST' ? await json(request) : undefined);
    if (typeof reply === 'number') response.writeHead(reply, { 'retry-after': '0' }).end('trouble');
    else response.end(JSON.stringify(reply));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.after(() => server.close().closeAllConnections());
  return ['dependency-check', '--online', '--api', `http://127.0.0.1:${server.address().port}/v1/`];
}

test('online, queries go in batches, only paged ones are sent again, and a busy server is asked again', async (t) => {
  const many = Object.fromEntries(Array.from({ length: 1200 }, (_, index) => [`p${index}`, '1.0.0']));
  const lock = npmLock({ ...many, parser: '1.0.0' });
  const batches = [];
  let isBusy = true;
  const args = await serve(t, (path, body) => {
    if (path === '/v1/vulns/GHSA-1') return PARSER;
    if (path === '/v1/vulns/OSV-2') return advisory('OSV-2', 'npm parser', fixedIn('1.3.0'));
    if (isBusy) {
      isBusy = false;
      return 429;
    }
    batches.push(body.queries);
    const result = (query) =>
      query.page_token ? { vulns: [{ id: 'OSV-2' }] } : { vulns: [{ id: 'GHSA-1' }], next_page_token: 'next' };
    return { results: body.queries.map((query) => (query.package.name === 'parser' ? result(query) : {})) };
  });
  const { hits, database: age } = await createFolder({ 'package-lock.json': lock, 'b/package-lock.json': lock }).json(
    ...args,
  );
  assert.deepEqual(
    batches.map(({ length }) => length),
    [1000, 201, 1],
  );
  assert.deepEqual(batches[2], [
    { package: { ecosystem: 'npm', name: 'parser' }, version: '1.0.0', page_token: 'next' },
  ]);
  assert.deepEqual(
    hits.map(({ advisories }) => advisories.map(({ fixed }) => fixed).join()),
    ['1.2.0,1.3.0', '1.2.0,1.3.0'],
  );
  assert.equal(age, null);
});

test('online, a failing API is never a pass, and a hit stands without its record', async (t) => {
  const failures = [
    [() => 500, /answered 500 trouble/],
    [() => ({ results: [] }), /one result for each package/],
    [() => ({ results: [{ vulns: 'none' }] }), /one result for each package/],
    [() => ({ results: [{ next_page_token: 'again' }] }), /more than 100 pages/],
  ];
  for (const [answer, message] of failures) {
    const { exit, stderr } = await withParser().troth(...(await serve(t, answer)));
    assert.equal(exit, 2);
    assert.match(stderr, message);
  }
  const args = await serve(t, (_, body) => (body ? { results: [{ vulns: [{ id: 'GHSA-1' }] }] } : 404));
  assert.deepEqual(rules(await withParser().json(...args)), ['vulnerable-dependency', 'unreadable-advisory']);
});

test('an empty path, as an unset variable gives, is not taken for the working folder', async () => {
  assert.match((await check(withParser(), '')).stderr, /--db must not be empty/);
  assert.match((await withParser().troth('knowledge', 'status', '--vault', '')).stderr, /--vault must not be empty/);
});
