import { rmSync } from 'node:fs';
import { createRepo } from '../sandbox/repo.ts';
import { bareNode, medians, report, troth } from './measure.ts';

const source = (n: number) =>
  Array.from({ length: 25 }, (_, at) => `export function f${n}_${at}(a) {\n  return db.get('key${at}', a) + ${n};\n}\n`)
    .concat(n % 100 === 0 ? `eval(text${n});\n` : [])
    .join('\n');

const repo = createRepo(
  Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`src/${n % 40}/f${n}.js`, source(n)])),
);
const cwd = repo.commit().root;
const clear = () => rmSync(repo.path('.git/troth'), { recursive: true, force: true });
let edits = 0;
const edit = () => repo.write({ 'src/1/f1.js': `${source(1)}// ${edits++}\n` });
const cold = medians({ node: bareNode, scan: troth(['security', 'scan'], { cwd, before: clear }) }, 3);
report('security scan, 2,000 files, cold / node -e 0', cold.scan, cold.node);
const warm = medians({
  node: bareNode,
  scan: troth(['security', 'scan'], { cwd }),
  update: troth(['security', 'update'], { cwd, before: edit }),
});
report('security scan, warm / node -e 0', warm.scan, warm.node);
report('security update after one edit / node -e 0', warm.update, warm.node);

const gated = (secrets: string) => {
  const small = createRepo({ 'knowledge-base/settings.json': { gates: { secrets } } }).commit();
  const stage = () => small.write({ 'a.js': source(++edits * 100 + 1) }).git('add', '-A');
  return troth(['check', '--staged'], { cwd: small.root, before: stage });
};
const gate = medians({ off: gated('off'), on: gated('block') });
report('check --staged of one file, gates.secrets on / off', gate.on, gate.off);
