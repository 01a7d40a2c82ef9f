// The peer to beat: the file graph of the current repository from oxc's native parser and resolver, written to argv[3].
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [peers, output] = process.argv.slice(2);
const require = createRequire(join(peers, 'package.json'));
const { parseSync } = await import(pathToFileURL(require.resolve('oxc-parser')));
const { ResolverFactory } = require('oxc-resolver');

const resolver = new ResolverFactory({
  extensions: ['.ts', '.tsx', '.js', '.jsx', '.json'],
  extensionAlias: { '.js': ['.ts', '.tsx', '.js'] },
  conditionNames: ['import', 'default'],
});
const files = execFileSync('git', ['ls-files', '-z'], { encoding: 'utf8' }).split('\0');
const graph = {};
for (const file of files.filter((path) => /\.[cm]?[jt]sx?$/.test(path))) {
  const text = readFileSync(file, 'utf8');
  // The module record alone: asking for the syntax tree would cost several times as much.
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module;
  const specifiers = new Set([
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest }) => text.slice(moduleRequest.start + 1, moduleRequest.end - 1)),
  ]);
  const targets = [...specifiers].flatMap((specifier) => resolver.sync(dirname(resolve(file)), specifier).path ?? []);
  graph[file] = targets.map((target) => relative('.', target));
}
writeFileSync(output, JSON.stringify(graph));
