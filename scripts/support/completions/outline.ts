import { COMMON_OPTIONS, formatsOf } from '../cli/arguments.ts';
import type { CommandTable, Option, Verb } from '../cli/command.ts';

export interface Flag {
  readonly name: string;
  readonly help: string;
  /** `files` for a path, the words for a fixed choice, `text` for anything else. Absent if it takes no value. */
  readonly takes: 'files' | 'text' | readonly string[] | undefined;
}

export interface VerbOutline {
  /** Empty for what a command takes when no verb is named. */
  readonly name: string;
  readonly summary: string;
  readonly flags: readonly Flag[];
}

export interface CommandOutline {
  readonly name: string;
  readonly summary: string;
  readonly verbs: readonly VerbOutline[];
}

function takenBy({ type, choices, value }: Option): Flag['takes'] {
  if (type === 'flag') return undefined;
  return choices ?? (/^(paths?|file)$/.test(type) || value === 'DIR' ? 'files' : 'text');
}

function verbOutline(name: string, verb: Verb): VerbOutline {
  const format = { ...COMMON_OPTIONS.format, choices: formatsOf(verb) };
  const options: [string, Option][] = Object.entries({
    ...verb.options,
    ...COMMON_OPTIONS,
    format,
    help: { type: 'flag', help: 'show help' },
  });
  const flags = options
    .filter(([, option]) => !option.positional)
    .map(([key, option]) => ({ name: key, help: option.help, takes: takenBy(option) }));
  return { name, summary: verb.summary, flags };
}

/** What a shell needs to know of the command declarations. */
export function outlineCommands(commands: CommandTable): Promise<CommandOutline[]> {
  return Promise.all(
    Object.entries(commands).map(async ([name, load]) => {
      const { summary, verbs, fallback } = (await load()).default;
      const outlines = Object.entries(verbs).map(([verbName, verb]) => verbOutline(verbName, verb));
      const unnamed = fallback ? verbs[fallback] : undefined;
      return { name, summary, verbs: unnamed ? [...outlines, verbOutline('', unnamed)] : outlines };
    }),
  );
}
