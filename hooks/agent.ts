// An agent waits for this before and after each command, so it is built by itself and answers what it can alone.
import { formatReply, isAgentName } from '../lib/flows/agents/agents.ts';
import { isHarmless, readCall } from '../lib/flows/agents/guard/guard.ts';
import { readMessage } from '../lib/flows/agents/read-event.ts';
import { readStdin, write } from '../scripts/support/cli/streams.ts';

/** Answers a harmless event of `agent-hook <agent>`. Any other goes to `load`, with the input if that was read. */
export function answerOr(load: (input?: string) => void): void {
  const [name, ...options] = process.argv.slice(3);
  let input: string | undefined;
  try {
    if (isAgentName(name) && options.length === 0) {
      input = readStdin();
      const { sender, moment, event } = readMessage(name, input, process.cwd());
      const own = event();
      if (!own || isHarmless(own, readCall(own, process.env))) {
        write(1, formatReply(sender, {}, moment));
        return;
      }
    }
  } catch {
    // The command meets the same error, and tells the person.
  }
  load(input);
}
