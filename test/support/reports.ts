import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { RUNNERS } from '../../lib/runners/runners.ts';
import { loadParser } from '../../scripts/support/parsers/parsers.ts';
import { runProgram } from '../../scripts/support/run-program.ts';
import { BUNDLE, createFolder } from './repo.ts';

/**
 * What an adapter says of some files, before the exit code is taken into account. Each entry is a line: its titles,
 * its outcome, and for what is no test, its file and its message.
 */
export async function reportOf(name, folder, paths, program?) {
  const { root } = folder;
  const scratch = createFolder().root;
  const files = paths.map((path) => join(root, path));
  writeFileSync(join(scratch, 'plan.json'), JSON.stringify({ roots: [root], files }));
  const exits = [];
  const report = await RUNNERS.find((adapter) => adapter.name === name).run({
    ...{
      project: { env: folder.env, parser: loadParser },
      root,
      cwd: root,
      files,
      companions: [],
      scratch,
      settings: {},
    },
    probe: (probe) => join(BUNDLE, 'probes', probe),
    async run(command, args, own) {
      const env = { ...folder.env, ...own, TROTH_RUN: scratch };
      const result = await runProgram({ command: program ?? command, args, cwd: root, env, timeoutSeconds: 60 });
      exits.push(result.exitCode);
      return result;
    },
  });
  if ('failure' in report) throw new Error(JSON.stringify(report));
  const lines = report.map(({ file, titles, outcome, retried, around, message }) =>
    around
      ? `${[file ? relative(root, file) : '*', ...titles].join(' > ')}: ${around} failed: ${message}`
      : `${titles.join(' > ')}: ${outcome}${retried ? ' on a retry' : ''}`,
  );
  return { report, lines, exit: exits.at(-1), runs: exits.length };
}
