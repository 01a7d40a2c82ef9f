import { existsSync } from 'node:fs';
import { errorMessage } from '../lib/base/errors.ts';
import { redacted } from '../lib/base/output/redaction.ts';
import { printable } from '../lib/base/output/terminal.ts';
import { AGENT_NAMES, type AgentName, formatReply, isAgentName } from '../lib/flows/agents/agents.ts';
import type { Answer, Moment } from '../lib/flows/agents/event.ts';
import { readMessage } from '../lib/flows/agents/read-event.ts';
import { respond, TURN_SECONDS } from '../lib/flows/agents/respond.ts';
import type { Project } from '../lib/repo/project.ts';
import { schemas } from '../schemas/index.ts';
import { type Command, type Io, singleVerb } from './support/cli/command.ts';
import { withRunnableHints } from './support/cli/hints.ts';
import { say } from './support/cli/print.ts';
import { openProject } from './support/open-project.ts';
import { runIfStarted } from './support/run-script.ts';

/** A notice also goes to stderr, which is all that some agents keep for the person. */
async function reply(io: Io, agent: AgentName, answer: Answer, moment?: Moment): Promise<void> {
  const { action, notice } = await redacted(schemas, answer);
  const shown = (text: string): string => printable(withRunnableHints(io, text));
  if (notice) say(io, 'stderr', shown(notice));
  const final = { action: action && { ...action, text: shown(action.text) }, notice: notice && shown(notice) };
  io.stdout(formatReply(agent, final, moment));
}

const unchecked = (error: unknown): Answer => ({ notice: `troth checked nothing: ${errorMessage(error)}` });

/** The project in which the agent was started, unless it has moved to another work tree of that repository. */
function projectFor(here: Project, cwd: string, io: Io): Project {
  const at = (folder: string | undefined): Project =>
    folder && folder !== io.cwd && existsSync(folder) ? openProject({ ...io, cwd: folder }) : here;
  const [home, current] = [at(io.env.CLAUDE_PROJECT_DIR), at(cwd)];
  const [own, other] = [home.repository, current.repository];
  return !own || (own.commonDir === other?.commonDir && own.top !== other.top) ? current : home;
}

export default {
  ...singleVerb({
    summary: "Answer one event of a coding agent's hooks: JSON on stdin and stdout, and always exit 0",
    example: 'troth agent-hook claude',
    options: {
      agent: {
        type: 'text',
        positional: true,
        required: true,
        value: 'AGENT',
        choices: AGENT_NAMES,
        help: 'whose protocol to speak',
      },
      seconds: {
        type: 'number',
        value: 'N',
        help: `how long the end of a turn may spend on tests (default: ${TURN_SECONDS})`,
      },
    },
    async run(here, { agent, seconds = TURN_SECONDS }, io) {
      const { sender, moment, event } = readMessage(agent, io.stdin?.() ?? '', io.cwd);
      let project = here;
      try {
        const own = event();
        const open = (): Project => {
          project = { ...projectFor(here, own?.cwd ?? io.cwd, io), progress: () => {}, waiting: () => () => {} };
          return project;
        };
        await reply(io, sender, own ? await respond(own, io.env, open, seconds) : {}, moment);
      } catch (error) {
        await reply(io, sender, unchecked(error), moment);
      }
      project.cache.flush();
      return { data: {}, text: '' };
    },
  }),
  // To most agents, the exit code of "could not check" means that the call is refused.
  async onError(error, args, io) {
    await reply(io, args.find(isAgentName) ?? 'claude', unchecked(error));
    return 0;
  },
} satisfies Command;

runIfStarted(import.meta.url);
