import { type Effect, skip } from './effects.ts';

export function trothEffects(args: readonly string[]): Effect[] {
  if (args.includes('--help') || args.includes('-h')) return [];
  const [command, ...rest] = args.filter(
    (arg, at) => !/^--(project|dir|format)$/.test(args[at - 1] ?? '') && arg !== '--',
  );
  // A verb may also be spelled as a flag.
  const verb = rest.find((arg) => !/^--(project|dir|format)\b/.test(arg))?.replace(/^--/, '');
  if (command === 'uninstall') return skip('troth uninstall');
  if (command === 'agent-hook') return skip('answering for the agent with troth agent-hook');
  const declares =
    (command === 'intent' && verb !== 'list') ||
    (command === 'spec' && rest.some((arg) => /^--rationale(=|$)/.test(arg)));
  return declares ? [{ kind: 'declare' }] : [];
}
