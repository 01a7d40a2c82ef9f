import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Additions } from '../../../schemas/agent-settings.ts';
import { pathFrom } from '../../base/paths.ts';
import { decodeForEdit, encodeOver } from '../../base/text.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { requireParsed } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { launcherFrom } from '../hooks/launcher.ts';
import { AGENT_NAMES, AGENTS, type AgentName } from './agents.ts';
import { ownText, withBlock } from './block.ts';
import { MOMENTS } from './event.ts';
import { realPath } from './guard/guarded-paths.ts';
import { agentsBlock, SKILLS, skillText } from './instructions.ts';
import { noteOriginal } from './originals.ts';
import { TURN_SECONDS } from './respond.ts';

const HOOK_SECONDS = 60;
const INSTALLED_COMMAND = 'node_modules/troth/dist/troth.cjs';

export const INSTRUCTION_FILES = ['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md'];
export const SKILL_FOLDERS = ['.agents/skills', '.claude/skills'];

export const agentsInUse = (root: string): AgentName[] =>
  AGENT_NAMES.filter((name) => AGENTS[name].signs.some((path) => existsSync(join(root, path))));

export const readOrEmpty = (root: string, path: string): Buffer =>
  existsSync(join(root, path)) ? readFileSync(join(root, path)) : Buffer.alloc(0);

/** How a hook starts troth. npx would take several times as long as the hook itself. */
function hookLauncher(root: string): string[] {
  const launcher = launcherFrom(root);
  if (launcher[0] !== 'npx') return launcher;
  let folder = root;
  while (!existsSync(join(folder, 'node_modules', 'troth'))) folder = dirname(folder);
  return ['node', pathFrom(root, join(folder, INSTALLED_COMMAND))];
}

function hooksOf(name: AgentName, { root, repository }: Project): Additions['hooks'] {
  const { events, entry, tools } = AGENTS[name];
  const [program, script] = hookLauncher(root);
  const start = (folder?: string): string =>
    [program, script && (folder ? `"${folder}${script}"` : script), 'agent-hook', name].filter(Boolean).join(' ');
  const entries = MOMENTS.map((moment) => {
    const seconds = HOOK_SECONDS + (moment === 'turn-end' ? TURN_SECONDS : 0);
    const matcher = moment.endsWith('tool') ? tools : undefined;
    return [events[moment], entry({ start, prefix: repository?.prefix ?? '', seconds, matcher })];
  });
  return Object.fromEntries(entries);
}

/** The text for each file of instructions. An agent that is given AGENTS.md already gets no second copy. */
function instructionsFor(root: string, agents: readonly AgentName[], block: string): Map<string, string> {
  const has = (path: string): boolean => existsSync(join(root, path));
  const bringsIn = (path: string): boolean =>
    realPath(join(root, path)) === realPath(join(root, 'AGENTS.md')) ||
    /(^|\s)@(\.\.?\/)?AGENTS\.md\b/.test(ownText(readOrEmpty(root, path)));
  const files = new Map([['AGENTS.md', block]]);
  if (has('AGENTS.override.md')) files.set('AGENTS.override.md', block);
  const [claude = 'CLAUDE.md', ...others] = ['CLAUDE.md', '.claude/CLAUDE.md'].filter(has);
  if (agents.includes('claude') && ![claude, ...others].some(bringsIn)) {
    // A new CLAUDE.md would hide AGENTS.md from Claude Code, so it brings in all of that.
    const isOurs = claude === 'CLAUDE.md' && ownText(readOrEmpty(root, claude)).trim() === '';
    files.set(claude, isOurs ? '@AGENTS.md' : block);
  }
  const isListed = /"(fileName|contextFileName)"\s*:\s*(\[[^\]]*)?"AGENTS\.md"/.test(
    String(readOrEmpty(root, AGENTS.gemini.hooksFile)),
  );
  if (agents.includes('gemini') && !isListed && !bringsIn('GEMINI.md')) files.set('GEMINI.md', block);
  return files;
}

export interface InstalledAgents {
  readonly written: readonly string[];
  readonly hooked: readonly AgentName[];
  readonly notes: readonly string[];
}

/**
 * Writes the instructions, skills, hooks and MCP entry for the agents that are named or in use. A skill or an entry that
 * is there is kept, and a file that cannot be read stops it before any is written.
 */
export async function installAgentFiles(project: Project, named: readonly AgentName[]): Promise<InstalledAgents> {
  const { root } = project;
  const used = agentsInUse(root);
  const agents = AGENT_NAMES.filter((name) => named.includes(name) || used.includes(name));
  const hooked = project.repository ? agents : [];
  const [command = 'troth', ...words] = launcherFrom(root);
  // With no terminal to ask at, npx would download a package that is missing.
  const args = command === 'npx' ? ['--no', ...words] : words;
  const troth = [command, ...args].join(' ');

  const server = { command, args: [...args, 'mcp'] };
  const settings = new Map<string, Additions>([['.mcp.json', { server }]]);
  for (const name of agents) settings.set(AGENTS[name].mcpFile, { server });
  for (const name of hooked) {
    const { hooksFile, hooksVersion: version } = AGENTS[name];
    settings.set(hooksFile, { ...settings.get(hooksFile), version, hooks: hooksOf(name, project) });
  }

  const files = new Map<string, Buffer>();
  for (const [path, content] of instructionsFor(root, agents, agentsBlock(troth)))
    files.set(path, withBlock(path, readOrEmpty(root, path), content));
  const { withTroth } = await project.schemas['agent-settings']();
  for (const [path, additions] of settings) {
    const bytes = readOrEmpty(root, path);
    files.set(path, encodeOver(bytes, requireParsed(path, withTroth(path, decodeForEdit(path, bytes), additions))));
  }
  for (const [path, bytes] of files)
    if (existsSync(join(root, path))) await noteOriginal(project, path, readOrEmpty(root, path), bytes);
  for (const folder of SKILL_FOLDERS.slice(0, agents.includes('claude') ? 2 : 1))
    for (const name of Object.keys(SKILLS)) {
      const path = `${folder}/${name}/SKILL.md`;
      if (!existsSync(join(root, path))) files.set(path, Buffer.from(skillText(name, troth)));
    }
  const written = [...files].flatMap(([path, content]) => (writeProjectFile(root, path, content) ? [path] : []));
  const notes = [
    agents.length === 0 && `no agent's files were found, so none has hooks; name yours, as in: troth init --for claude`,
    written.includes(AGENTS.codex.hooksFile) &&
      'Codex runs these hooks only once each user has trusted them, with /hooks',
  ];
  return { written, hooked, notes: notes.filter((note) => typeof note === 'string') };
}
