import { stringify } from 'yaml';
import { edge, K, node, routes, specText } from '../sandbox/records.ts';
import { createFolder, createRepo, type Files } from '../sandbox/repo.ts';
import { bareNode, medians, report, type Setting, troth } from './measure.ts';

const range = (size: number) => Array.from({ length: size }, (_, n) => n);
/** An earlier number that looks random, so that the graphs have no cycles and every run has the same ones. */
const before = (n: number, salt: number) => ((n * 7919 + salt * 104_729) % 1_000_003) % n;
const empty = createFolder().root;

function doctrine(size: number): Files {
  const urns = range(size - 1).map((n) => `tactic:t${n}`);
  const edges = range(size - 2).flatMap((index) =>
    [...new Set([1, 2, 3].map((salt) => before(index + 1, salt)))].map((target, at) => ({
      source: urns[index + 1],
      target: urns[target],
      relation: at === 0 ? 'requires' : 'suggests',
      when: 'The first approach has been tried, and its cost is known.',
    })),
  );
  const scope = urns.slice(-20).map((target) => ({ source: 'action:dev/implement', target, relation: 'scope' }));
  const nodes = [...urns, 'action:dev/implement'].map((urn) => ({
    urn,
    kind: urn.split(':')[0],
    label: `Label of ${urn}`,
  }));
  return {
    'knowledge-base/doctrine/graph.yaml': stringify({ schema_version: '1.0', nodes, edges: [...edges, ...scope] }),
  };
}

function nodes(size: number, folder = ''): Files {
  const fields = (n: number) => ({
    tags: [`topic${n % 100}`, `area${n % 7}`],
    edges: n === 0 ? [] : [edge(`n${before(n, 1)}`), edge(`n${before(n, 2)}`, 'feeds-into')],
  });
  return Object.fromEntries(range(size).map((n) => [`${folder}${n % 20}/n${n}.md`, node(`n${n}`, fields(n))]));
}

const suite = (source: string): string =>
  `import { test } from 'node:test';\nimport * as own from '../${source}';\n${range(30)
    .map((n) => `test('case ${n}', () => {\n  if (own.f${n} === -1) throw new Error('wrong');\n});\n`)
    .join('')}`;

/** Of a project's files, eight in ten are source and one a test; the rest are specs, decisions and docs. */
function project(size: number): Files {
  const source = (n: number) => `src/topic${n % 40}/f${n}.js`;
  const imports = (n: number) =>
    n === 0 ? '' : [1, 2, 3].map((salt) => `import '../../${source(before(n, salt))}';\n`).join('');
  const id = (prefix: string, n: number) => `${prefix}-${String(n + 1).padStart(3, '0')}`;
  const each = (share: number, entry: (n: number) => [string, string]) => range(size * share).map(entry);
  return Object.fromEntries([
    ...each(0.8, (n) => [source(n), `${imports(n)}export function f${n}() {\n  return ${n};\n}\n`]),
    ...each(0.1, (n) => [`test/t${n}.test.js`, suite(source(n * 8))]),
    ...each(0.05, (n) => [
      `knowledge-base/specs/${id('SPEC', n)}-a.md`,
      specText(
        range(4).map((k) => `test/t${n * 2}.test.js::case ${k}`),
        { id: id('SPEC', n), first: n * 4 + 1 },
      ),
    ]),
    ...each(0.02, (n) => [
      `knowledge-base/decisions/${id('ADR', n)}-a.md`,
      `---\nid: ${id('ADR', n)}\ntitle: A choice\nstatus: accepted\nrelated_code: [src/topic${n % 40}]\nrules:\n  - files: src/topic${n % 40}/\n    forbid_imports: test/\n---\n## Decision\n\nThis way.\n`,
    ]),
    ...each(0.03, (n) => [`docs/d${n}.md`, `# Page\n\nSee \`${source(n * 3)}\`.\n`]),
    ['package.json', '{ "type": "module", "scripts": { "test": "node --test" } }'],
    ['knowledge-base/principles.md', '## Principles\n\n1. **Be exact.** Always.\n'],
    ...Object.entries({ ...doctrine(350), ...nodes(100, `${K}/local-nodes/`), ...routes({ [source(9)]: 'n1' }) }),
  ]);
}

const inRepo = (files: Files, vault = empty): Setting => ({
  cwd: createRepo(files).commit().root,
  env: { AKMS_GLOBAL_VAULT: vault },
});
const [doctrines, vaults, projects] = [
  [350, 3500].map((size) => inRepo(doctrine(size))),
  [500, 5000].map((size) => inRepo({}, createFolder(nodes(size)).root)),
  [1000, 10_000].map((size) => inRepo(project(size))),
];
for (const place of vaults) troth(['knowledge', 'build'], place)();

troth(['check', '--all'], projects[0])();

const DOCTRINE = ['doctrine', 'context', '--action', 'implement'];
const QUERY = ['knowledge', 'query', 'topic7'];
const CONTEXT = ['context', 'src/topic9/f9.js:5'];
const subjects = {
  node: bareNode,
  doctrine: troth(DOCTRINE, doctrines[0]),
  'doctrine ×10': troth(DOCTRINE, doctrines[1]),
  query: troth(QUERY, vaults[0]),
  'query ×10': troth(QUERY, vaults[1]),
  context: troth(CONTEXT, projects[0]),
  'context ×10': troth(CONTEXT, projects[1]),
};
for (const run of [...Object.values(subjects), ...Object.values(subjects)]) run();
const times = medians(subjects);

report('doctrine context, 350 nodes and 1,000 edges / node -e 0', times.doctrine, times.node, 3);
report('knowledge query, 5,000 nodes / node -e 0', times['query ×10'], times.node, 6);
report('context, 1,000 files and 3,000 tests / node -e 0', times.context, times.node, 5);
report('doctrine context, 3,500 nodes / 350', times['doctrine ×10'], times.doctrine, 12);
report('knowledge query, 5,000 nodes / 500', times['query ×10'], times.query, 12);
report('context, 10,000 files / 1,000', times['context ×10'], times.context, 12);
