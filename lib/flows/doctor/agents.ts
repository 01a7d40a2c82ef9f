import type { Project } from '../../repo/project.ts';
import { AGENT_NAMES, AGENTS } from '../agents/agents.ts';
import { agentsInUse } from '../agents/install.ts';
import { hasOwnHooks } from '../agents/read-event.ts';
import { type Diagnosis, healthy, warning } from './diagnosis.ts';

/** Agent hooks are a choice, so an agent without them is a warning only beside one that has them. */
export function diagnoseAgents({ root }: Project): Diagnosis[] {
  const hooked = AGENT_NAMES.filter((name) => hasOwnHooks(name, root));
  return agentsInUse(root).map((name) => {
    const { title, hooksFile } = AGENTS[name];
    if (hooked.includes(name)) return healthy('agents', `${hooksFile} has troth's hooks for ${title}`);
    const message = `${title} is used here, and meets troth only when it commits`;
    return hooked.length > 0
      ? warning('agents', message, 'troth init --agents')
      : healthy('agents', `${message}; for hooks of its own, run: troth init --agents`);
  });
}
