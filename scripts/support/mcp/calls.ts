import { TrothError } from '../../../lib/base/errors.ts';
import { didYouMean } from '../../../lib/base/output/closest.ts';
import { isList } from '../cli/arguments.ts';
import type { CommandTable, Io, Option, Options, Verb } from '../cli/command.ts';
import { optionHelp } from '../cli/help.ts';
import { toInput } from '../cli/input.ts';
import { perform } from '../cli/perform.ts';
import { printError, printResult } from '../cli/print.ts';
import { openProject } from '../open-project.ts';
import { TOOLS, type Tool } from './tools.ts';

export interface ToolListing {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: {
    type: 'object';
    properties: Record<string, object>;
    required: string[];
    additionalProperties: false;
  };
  readonly annotations: { readOnlyHint: boolean; destructiveHint: false; openWorldHint: false };
}

export interface ToolAnswer {
  readonly text: string;
  /** The call could not be answered. A gate that blocks has answered. */
  readonly isError: boolean;
}

const FORMAT: Option = {
  type: 'text',
  choices: ['text', 'json'],
  help: 'the form of the answer (default: text, which is shorter)',
};

async function declarationOf(commands: CommandTable, tool: Tool): Promise<{ verb: Verb; options: Options }> {
  const verb = (await commands[tool.command]?.())?.default.verbs[tool.verb] as Verb;
  const offered = tool.options.map((name) => [
    name,
    { ...verb.options[name], ...(tool.required?.includes(name) && { required: true }) },
  ]);
  return { verb, options: { ...Object.fromEntries(offered), format: FORMAT } };
}

function jsonType({ type }: Option): string {
  if (type === 'flag') return 'boolean';
  return type === 'number' || type === 'decimal' ? 'number' : 'string';
}

function propertyOf(option: Option): object {
  const value = { type: jsonType(option), enum: option.choices };
  const description = `${optionHelp(option)}${option.type.startsWith('path') ? '; relative to the project root' : ''}`;
  return isList(option) ? { type: 'array', items: value, description } : { ...value, description };
}

export function listTools(commands: CommandTable): Promise<ToolListing[]> {
  return Promise.all(
    Object.entries(TOOLS).map(async ([name, tool]): Promise<ToolListing> => {
      const { verb, options } = await declarationOf(commands, tool);
      const properties = Object.fromEntries(Object.entries(options).map(([key, option]) => [key, propertyOf(option)]));
      const required = Object.keys(options).filter((key) => options[key]?.required);
      return {
        name,
        description: `${verb.summary}. ${tool.use}`,
        inputSchema: { type: 'object', properties, required, additionalProperties: false },
        annotations: { readOnlyHint: !verb.writes, destructiveHint: false, openWorldHint: false },
      };
    }),
  );
}

/** A call's arguments as the words of a command line, so that they meet the same checks. */
function toWords(options: Options, args: Readonly<Record<string, unknown>>): Map<string, string[]> {
  const words = new Map<string, string[]>();
  for (const [name, value] of Object.entries(args)) {
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (!option) throw new TrothError(`unknown argument "${name}"${didYouMean(name, Object.keys(options))}`);
    if (value === null || value === false) continue;
    const values = isList(option) ? [value].flat() : [value];
    if (values.some((item) => typeof item !== jsonType(option)))
      throw new TrothError(`"${name}" must be a ${jsonType(option)}`);
    words.set(name, values.map(String));
  }
  return words;
}

/** Runs a tool on the project as it is now. Paths count from its root, and cannot leave it. */
export async function callTool(
  commands: CommandTable,
  root: string,
  env: Io['env'],
  name: string,
  args: Readonly<Record<string, unknown>>,
): Promise<ToolAnswer> {
  const printed = { stdout: '', stderr: '' };
  const io: Io = {
    cwd: root,
    env,
    terminal: { stdout: false, stderr: false },
    stdout: (text) => (printed.stdout += text),
    stderr: (text) => (printed.stderr += text),
  };
  let exit: number;
  try {
    const tool = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
    if (!tool) throw new TrothError(`unknown tool "${name}"${didYouMean(name, Object.keys(TOOLS))}`);
    const { verb, options } = await declarationOf(commands, tool);
    const { format, ...input } = toInput({ ...verb.options, ...options }, toWords(options, args), { cwd: root, root });
    const project = { ...openProject(io, root), progress() {} };
    const result = await perform(verb, project, input, io, commands);
    exit = await printResult(io, result, String(format ?? 'text'));
    if (format === 'json') return { text: printed.stdout, isError: exit === 2 };
  } catch (error) {
    exit = await printError(io, error);
  }
  return { text: `${printed.stdout}${printed.stderr}`.trimEnd(), isError: exit === 2 };
}
