// A generated crate of 1,000 modules of about 100 lines each.
import { appendFileSync, rmSync } from 'node:fs';
import { createRepo } from '../sandbox/repo.ts';
import { bareNode, medians, report, troth } from './measure.ts';

const modules = Array.from({ length: 1000 }, (_, index) => `m${index}`);
const functions = Array.from(
  { length: 25 },
  (_, index) => `pub fn f${index}(item: &Item) -> u32 {\n  let n = other::f${index}(item);\n  n + 1\n}\n`,
);
const source = (index: number) => `use crate::m${index >> 1} as other;\npub struct Item;\n${functions.join('')}`;
const repo = createRepo({
  '.gitignore': 'node_modules',
  'knowledge-base/settings.json': { substrate: { backend: 'tree-sitter' } },
  'src/lib.rs': modules.map((name) => `mod ${name};\n`).join(''),
  ...Object.fromEntries(modules.map((name, index) => [`src/${name}.rs`, `// ${name}\n${source(index)}`])),
})
  .install('web-tree-sitter', '@vscode/tree-sitter-wasm')
  .commit();

const impact = (before: () => void) => troth(['code-graph', 'impact', 'src/m400.rs'], { cwd: repo.root, before });
const { node, cold, edited } = medians(
  {
    node: bareNode,
    cold: impact(() => rmSync(repo.path('.git/troth'), { recursive: true, force: true })),
    edited: impact(() => appendFileSync(repo.path('src/m400.rs'), '// edit\n')),
  },
  3,
);
report('impact on 1,000 Rust files, cold', cold, node);
report('impact on 1,000 Rust files, after one edit', edited, node);
