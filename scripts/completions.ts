import { singleVerb } from './support/cli/command.ts';
import { outlineCommands } from './support/completions/outline.ts';
import { SHELLS } from './support/completions/shells.ts';
import { runIfStarted } from './support/run-script.ts';

export default singleVerb({
  summary: 'Print tab completions for a shell',
  example: 'troth completions fish > ~/.config/fish/completions/troth.fish',
  options: {
    shell: { type: 'text', positional: true, required: true, choices: ['bash', 'zsh', 'fish'], help: 'the shell' },
  },
  async run(_project, { shell }, _io, commands) {
    const script = SHELLS[shell](await outlineCommands(commands));
    return { data: { shell, script }, text: script };
  },
});

runIfStarted(import.meta.url);
