// What formatters do to real test files, with every test taken as an accepted behavior, and what the intent gate costs.
// Needs black and go on the PATH for those parts. `TROTH_BENCH_INTENT=prettier,black,gofmt,cost` picks parts, and
// `TROTH_BENCH_VERBOSE=1` prints each block with its changed lines.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { groupBy, memoize } from '../../../lib/base/collections.ts';
import type { Finding } from '../../../lib/base/finding.ts';
import { intentGate } from '../../../lib/gates/intent.ts';
import { tokenize } from '../../../lib/languages/go/imports/lexer.ts';
import { locatorFor } from '../../../lib/languages/locator.ts';
import { readOutlines } from '../../../lib/languages/outlines.ts';
import { isNamedAsTest, isTestCode } from '../../../lib/languages/test-files.ts';
import { changeBetween } from '../../../lib/repo/change.ts';
import { commitSnapshot } from '../../../lib/repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../../lib/repo/project.ts';
import { EMPTY_SNAPSHOT, readTexts, type Snapshot } from '../../../lib/repo/snapshot.ts';
import { testCases } from '../../../lib/syntax/outline.ts';
import { overlay, projectAt } from '../sandbox/overlay.ts';
import { specText } from '../sandbox/records.ts';
import { CHECKOUT, createFolder, createRepo } from '../sandbox/repo.ts';
import { attempt, bareNode, DOWNLOADS, medians, report, run, troth } from './measure.ts';

const HOME = join(DOWNLOADS, 'intent');
type Source = readonly [name: string, commit: string];
const HONO: Source = ['honojs/hono', '28a9c128912de19f3fb28b00ae289c9b93f6f392'];
const FLASK: Source = ['pallets/flask', '2ac89889f4cc330eabd50f295dcef02828522c69'];
const parts = process.env.TROTH_BENCH_INTENT?.split(',') ?? ['prettier', 'black', 'gofmt', 'cost'];
mkdirSync(HOME, { recursive: true });

function corpus([name, commit]: Source) {
  const folder = join(HOME, basename(name));
  if (!existsSync(folder)) run(HOME, 'git', 'clone', '--quiet', '--no-checkout', `https://github.com/${name}`, folder);
  const project = projectAt(folder);
  return { folder, project, commit, at: (id: string) => commitSnapshot(requireRepository(project), id) };
}

/** A file keeps its number, so that its spec is parsed again only when its tests change. */
let lastNumber = 100;
const numberOf = memoize((_file: string) => ++lastNumber);

/** Specs that accept every test of a snapshot, one for each test file. */
async function specsFor(project: Project, snapshot: Snapshot, adapter: string) {
  const outlines = await readOutlines(project, snapshot, [...snapshot.files.keys()].filter(isNamedAsTest));
  const specs: Record<string, string> = {};
  let total = 0;
  for (const [file, outline] of outlines) {
    const locators = testCases(outline).flatMap((test) => locatorFor(file, outline, test) ?? []);
    const number = numberOf(file);
    const id = `SPEC-${number}`;
    const behaviors = locators.map((locator) => ({ adapter, locator }));

    if (locators.length > 0) specs[`knowledge-base/specs/${id}.md`] = specText(behaviors, { id, first: number * 1000 });
    total += locators.length;
  }
  return { specs, total };
}

function show(label: string, findings: readonly Finding[]): void {
  if (!process.env.TROTH_BENCH_VERBOSE) return;
  for (const group of groupBy(findings, ({ file, line, message }) => `${file}:${line} ${message}`).values()) {
    const { file, line, message, detail = [] } = group[0] as Finding;
    console.log(`  ${label} ${group.length}× ${file}:${line} ${message.split(',')[0]}`);
    for (const text of detail.slice(0, 6)) console.log(`      ${text.slice(0, 140)}`);
  }
}

interface Formatter {
  readonly adapter: string;
  readonly extensions: RegExp;
  readonly command: readonly string[];
}

/** Runs a formatter on a copy of the test code, and gives the result to the gate. */
async function reformat(
  label: string,
  project: Project,
  snapshot: Snapshot,
  { adapter, extensions, command }: Formatter,
): Promise<void> {
  const paths = [...snapshot.files.keys()].filter((path) => isTestCode(path) && extensions.test(path));
  const texts = Object.fromEntries(readTexts(snapshot, paths));
  const copy = createFolder(texts);
  if (attempt([...command, '.'], { cwd: copy.root }).result.cause)
    return console.log(`${label}: not measured, since ${command[0]} did not start`);
  const edited = Object.fromEntries(
    paths.map((path) => [path, copy.read(path)] as const).filter(([path, text]) => text !== texts[path]),
  );
  const { specs, total } = await specsFor(project, snapshot, adapter);
  const base = overlay(snapshot, specs);
  const { findings } = await intentGate(project, changeBetween(base, overlay(base, edited)));
  console.log(
    `${label.padEnd(34)} ${Object.keys(edited).length} of ${paths.length} files rewritten, ${findings.length} of ${total} behaviors blocked`,
  );
  show('', findings);
}

/** Go as nobody would commit it, so that gofmt has work to do. */
function untidy(text: string): string {
  const { length, starts, ends } = tokenize(text);
  const gapBefore = (index: number) =>
    text.slice(ends[index - 1] ?? 0, starts[index]).replace(/^[ \t]+(?!\s*\/)/gm, '   ');
  const tokens = Array.from(
    { length },
    (_, index) =>
      gapBefore(index) +
      text
        .slice(starts[index], ends[index])
        .replace(/^0x/, '0X')
        .replace(/(?<!.)\n$/, ';\n'),
  );
  return tokens.join('').replace(/^ *if +(err +!= +nil|!\w+) +\{$/gm, 'if ($1) {') + text.slice(ends[length - 1]);
}

function goLibrary() {
  const root = join(run(HOME, 'go', 'env', 'GOROOT'), 'src');
  const paths = ['encoding', 'text', 'strings', 'time'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((path) => `${folder}/${path}`),
  );
  const tests = paths.filter((path) => path.endsWith('_test.go'));
  return overlay(
    EMPTY_SNAPSHOT,
    Object.fromEntries(tests.map((path) => [path, untidy(readFileSync(join(root, path), 'utf8'))])),
  );
}

async function formatters() {
  if (!existsSync(join(HOME, 'node_modules')))
    run(HOME, 'npm', 'install', '--silent', '--prefix', '.', 'prettier@3.7.4');
  const prettier = [join(HOME, 'node_modules/.bin/prettier'), '--write', '--no-config'];
  const biome = [join(CHECKOUT, 'node_modules/.bin/biome'), 'check', '--write', '--linter-enabled=false'];
  const scripts = {
    'prettier, narrow': [
      ...prettier,
      ...'--print-width=40 --use-tabs --trailing-comma=all --quote-props=consistent --end-of-line=crlf --single-attribute-per-line --experimental-ternaries'.split(
        ' ',
      ),
    ],
    'prettier, wide': [
      ...prettier,
      ...'--print-width=200 --no-semi --single-quote --jsx-single-quote --trailing-comma=none --arrow-parens=avoid --object-wrap=collapse --experimental-operator-position=start'.split(
        ' ',
      ),
    ],
    'biome, narrow': [...biome, '--line-width=40', '--arrow-parentheses=as-needed'],
    'biome, wide': [
      ...biome,
      ...'--line-width=200 --semicolons=as-needed --trailing-commas=none --indent-style=space --indent-width=8'.split(
        ' ',
      ),
    ],
  };
  const [hono, flask] = [corpus(HONO), corpus(FLASK)];
  for (const [name, command] of parts.includes('prettier') ? Object.entries(scripts) : [])
    await reformat(`hono, ${name}`, hono.project, hono.at(hono.commit), {
      adapter: 'vitest',
      extensions: /\.[cm]?[jt]sx?$/,
      command,
    });
  for (const flags of parts.includes('black') ? ['-l 30', '-l 200 -C', '-l 50 --preview'] : [])
    await reformat(`flask, black ${flags}`, flask.project, flask.at(flask.commit), {
      adapter: 'pytest',
      extensions: /\.py$/,
      command: ['black', '-q', ...flags.split(' ')],
    });
  if (!parts.includes('gofmt')) return;
  if (attempt(['go', 'version']).result.cause) return console.log('gofmt: not measured, since go did not start');
  await reformat("Go's library, gofmt", projectAt(createFolder().root), goLibrary(), {
    adapter: 'go-test',
    extensions: /\.go$/,
    command: ['gofmt', '-w'],
  });
}

/** What the links and intent gates add to `check --staged`, with 500 accepted behaviors and a warm cache. */
function cost() {
  const range = (size: number) => Array.from({ length: size }, (_, n) => n);
  const files = range(50).flatMap((file) => [
    [`src/m${file}.js`, `export const f = (n) => n + ${file};\n`],
    [
      `test/m${file}.test.js`,
      [
        `import { f } from '../src/m${file}.js';`,
        ...range(10).map((n) => `test('t${n}', () => assert(f(${n})));`),
      ].join('\n'),
    ],
    [
      `knowledge-base/specs/SPEC-${100 + file}.md`,
      specText(
        range(10).map((n) => `test/m${file}.test.js::t${n}`),
        { id: `SPEC-${100 + file}`, first: file * 10 + 1 },
      ),
    ],
  ]);
  const subject = (level: string, edited: string) => {
    const settings = { gates: { behaviors: 'off', links: level, intent: level } };
    const repo = createRepo({ ...Object.fromEntries(files), 'knowledge-base/settings.json': settings }).commit();
    const before = () => repo.write({ [edited]: `${repo.read(edited)}\n// More.` }).git('add', edited);
    return troth(['check', '--staged'], { cwd: repo.root, before });
  };
  const times = medians(
    {
      bareNode,
      off: subject('off', 'src/m1.js'),
      source: subject('block', 'src/m1.js'),
      test: subject('block', 'test/m1.test.js'),
    },
    15,
  );
  report('a source edit: what the two gates add / node -e 0', times.source - times.off, times.bareNode);
  report('a test edit: what the two gates add / node -e 0', times.test - times.off, times.bareNode);
}

if (parts.some((part) => part !== 'cost')) await formatters();
if (parts.includes('cost')) cost();
