import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sortedUnique } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { foldersAbove, projectPath } from '../../base/paths.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { AGENTS } from './agents.ts';
import { realPath } from './guard/guarded-paths.ts';
import { INSTRUCTION_FILES, readOrEmpty, SKILL_FOLDERS } from './install.ts';
import { SKILLS, skillText } from './instructions.ts';
import { originalOf, stripped } from './originals.ts';

/** Deletes a file, and the folders that held nothing else. */
function remove(root: string, path: string): void {
  rmSync(realPath(join(root, path)));
  for (const folder of foldersAbove(path)
    .filter(Boolean)
    .map((each) => join(root, each)))
    if (lstatSync(folder).isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
}

/** Whether a skill is as troth writes it, for whichever way it starts troth. */
function isUnedited(name: string, text: string): boolean {
  const [, troth = ''] = /`((?:npx --no |sh \S*)?troth) /.exec(text) ?? [];
  return text.replaceAll('\r\n', '\n') === skillText(name, troth);
}

/** Undoes `installAgentFiles`. A file that cannot be read is named and left, and the others are still done. */
export async function uninstallAgentFiles(project: Project): Promise<{ restored: string[]; notes: string[] }> {
  const { root } = project;
  const [restored, notes]: [string[], string[]] = [[], []];
  const isOwn = (path: string): boolean =>
    existsSync(join(root, path)) && projectPath(root, realPath(join(root, path))) !== undefined;
  const settings = sortedUnique(Object.values(AGENTS).flatMap(({ hooksFile, mcpFile }) => [hooksFile, mcpFile]));
  for (const path of [...INSTRUCTION_FILES, ...settings]) {
    if (!isOwn(path)) continue;
    try {
      const bytes = readOrEmpty(root, path);
      const rest = await stripped(project, path, bytes);
      if (rest.includes('[mcp_servers.troth]')) notes.push(`${path} still has the troth server, since that was edited`);
      if (rest.equals(bytes)) continue;
      const original = originalOf(requireRepository(project), path, rest);
      if (original || rest.length > 0) writeProjectFile(root, path, original ?? rest);
      else remove(root, path);
      restored.push(path);
    } catch (error) {
      if (!(error instanceof TrothError)) throw error;
      notes.push(`${error.message}; correct that, then run this again`);
    }
  }
  for (const folder of SKILL_FOLDERS)
    for (const name of Object.keys(SKILLS)) {
      const path = `${folder}/${name}/SKILL.md`;
      if (!isOwn(path)) continue;
      if (isUnedited(name, String(readOrEmpty(root, path)))) {
        remove(root, path);
        restored.push(path);
      } else notes.push(`${path} stays, since it was edited or is from an earlier troth`);
    }
  return { restored, notes };
}
