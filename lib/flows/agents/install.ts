import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { lineEndOf } from '../../base/output/words.ts';
import { decodeForEdit } from '../../base/text.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { requireParsed } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { launcherFrom } from '../hooks/launcher.ts';
import { agentsBlock, SKILLS } from './instructions.ts';

const BEGIN = '<!-- troth:begin (written by "troth init --agents"; edit outside these markers) -->';
const END = '<!-- troth:end -->';
/** The three characters are a byte order mark, as Latin-1 shows it. */
const BLOCK = /(?<=^(?:ï»¿)?)<!-- troth:begin\b[\s\S]*?^<!-- troth:end -->/m;
const MCP_FILE = '.mcp.json';

/** Works in Latin-1, which maps bytes to characters one to one, so that no byte outside the block can change. */
function withBlock(bytes: Buffer, troth: string): Buffer {
  const existing = bytes.toString('latin1');
  if (existing.includes('\0'))
    throw new TrothError('AGENTS.md is not UTF-8 text', 'Save it as UTF-8, then run this again.');
  const hasBlock = BLOCK.test(existing);
  const openings = existing.split(/<!-- troth:begin\b/).length - 1;
  if (openings !== (hasBlock ? 1 : 0)) {
    throw new TrothError(
      'the troth markers in AGENTS.md do not make one pair',
      'Remove the troth block from AGENTS.md, then run this again.',
    );
  }
  const lineEnd = lineEndOf(existing);
  const block = Buffer.from([BEGIN, agentsBlock(troth), END].join('\n\n').replaceAll('\n', lineEnd)).toString('latin1');
  const gap = existing === '' ? '' : lineEnd.repeat(existing.endsWith('\n') ? 1 : 2);
  const text = hasBlock ? existing.replace(BLOCK, () => block) : `${existing}${gap}${block}${lineEnd}`;
  return Buffer.from(text, 'latin1');
}

/**
 * Writes the block in AGENTS.md, the MCP entry and the skills, and gives the files that changed. A skill or an entry
 * that is there is kept.
 */
export async function installAgentFiles(project: Project): Promise<string[]> {
  const { root } = project;
  const read = (path: string): Buffer =>
    existsSync(join(root, path)) ? readFileSync(join(root, path)) : Buffer.alloc(0);
  const [command, ...words] = launcherFrom(root);
  // With no terminal to ask at, npx would download a package that is missing.
  const args = command === 'npx' ? ['--no', ...words] : words;
  const troth = [command, ...args].join(' ');
  const { withServer } = await project.schemas['mcp-config']();
  const config = requireParsed(
    MCP_FILE,
    withServer(decodeForEdit(MCP_FILE, read(MCP_FILE)), 'troth', { command, args: [...args, 'mcp'] }),
  );

  const files = new Map<string, string | Buffer>([
    ['AGENTS.md', withBlock(read('AGENTS.md'), troth)],
    [MCP_FILE, config],
  ]);
  const usesClaude = ['.claude', 'CLAUDE.md'].some((path) => existsSync(join(root, path)));
  for (const folder of usesClaude ? ['.agents', '.claude'] : ['.agents']) {
    for (const [name, { description, body }] of Object.entries(SKILLS)) {
      const path = `${folder}/skills/${name}/SKILL.md`;
      if (!existsSync(join(root, path)))
        files.set(path, `---\nname: ${name}\ndescription: ${description}\n---\n\n${body(troth)}\n`);
    }
  }
  return [...files].flatMap(([path, content]) => (writeProjectFile(root, path, content) ? [path] : []));
}
