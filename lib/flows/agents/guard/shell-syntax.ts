import type { Dialect } from '../event.ts';

// Cuts a script into its simple commands. A splitter of words cannot tell a here-document or a quoted message from code.

export interface ShellCommand {
  /** With quotes taken off, and with the variables that the script itself has set filled in. */
  readonly words: string[];
  /** The targets of its output redirections. */
  readonly outputs: string[];
  /** Its here-documents and here-strings. */
  readonly inputs: string[];
  readonly pipedFrom: ShellCommand | undefined;
}

/** Stands for text that is known only once the script runs. */
export const UNKNOWN = '\u{fffd}';
/** Stands for the top of the repository. */
export const TOP = '\u{fffc}';
const REDIRECTION = /(?:\d+|&|\*)?(<<<|<<-?|>>|>\||>&|<&|<>|>|<)(?!\()/y;
const VARIABLE = /\$(?:\{(\w+)(?::?[-=]([^}]*))?[^}]*\}|([A-Za-z_]\w*)(?![\w:]))/y;
const HERE_STRING = /@(['"])\r?\n([\s\S]*?)\r?\n\1@/y;
const C_STRING = /\$'((?:[^'\\]|\\[\s\S])*)'/y;
const C_ESCAPE = /\\(?:x([0-9a-f]{1,2})|([0-7]{1,3})|(.))/gi;

/** What a command prints, where that can be told without running it. */
export function printedBy(command: ShellCommand | undefined): string | undefined {
  const [program = '', ...args] = command?.words ?? [];
  if (/^(echo|printf|write-output)$/i.test(program))
    return args
      .filter((arg) => !/^(-[neE]+|--|%s(\\n)?)$/.test(arg))
      .join(' ')
      .replaceAll('\\n', '\n');
  if (program === 'cat') return command?.inputs[0];
  if (program === 'which' || (program === 'command' && args[0] === '-v')) return args.at(-1);
  if (program === 'pwd') return '.';
  if (program !== 'git') return undefined;
  if (args.includes('--show-toplevel')) return TOP;
  if (args.includes('--git-path')) return `${TOP}/.git/${args.at(-1)}`;
  if (args.some((arg) => /^core\.hookspath$/i.test(arg))) return `${TOP}/.git/hooks`;
  return args.some((arg) => /^--(absolute-)?git(-common)?-dir$/.test(arg)) ? `${TOP}/.git` : undefined;
}

const unescaped = (text: string): string =>
  text.replace(C_ESCAPE, (_, hex?: string, octal?: string, other?: string) =>
    other
      ? ({ n: '\n', t: '\t' }[other] ?? other)
      : String.fromCharCode(Number.parseInt(hex ?? octal ?? '', hex ? 16 : 8)),
  );

/** The commands of a script in the order that they start, those in substitutions included. It notes assignments in `variables`. */
export function readScript(script: string, dialect: Dialect, variables: Map<string, string>): ShellCommand[] {
  const commands: ShellCommand[] = [];
  const escaper = dialect === 'sh' ? '\\' : '`';
  const awaited: { command: ShellCommand; end: string; isLiteral: boolean }[] = [];
  let at = 0;

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const match = pattern.exec(script);
    if (match) at = pattern.lastIndex;
    return match;
  }

  function expansion(): string | undefined {
    const closer = take(/[$<>]\(/y) ? ')' : dialect === 'sh' && take(/`/y) ? '`' : undefined;
    if (closer) return printedBy(subshell(closer)) ?? UNKNOWN;
    const [whole, braced, fallback, plain] = take(VARIABLE) ?? [];
    return whole && (variables.get(braced ?? plain ?? '') ?? fallback ?? (dialect === 'sh' ? UNKNOWN : whole));
  }

  function quoted(end: number, closer?: string): string {
    let text = '';
    while (at < end && script[at] !== closer) {
      if (script[at] === escaper && (dialect !== 'sh' || /[$`"\\\n]/.test(script[at + 1] ?? ''))) {
        text += script[at + 1] === '\n' ? '' : (script[at + 1] ?? '');
        at += 2;
      } else text += (/[$`]/.test(script[at] as string) ? expansion() : undefined) ?? script[at++];
    }
    return text;
  }

  /** More than one word where an unquoted expansion holds spaces. */
  function word(closer?: string): string[] {
    const parts = [''];
    const add = (text: string): void => void parts.push(parts.pop() + text);
    while (at < script.length && script[at] !== closer) {
      const literal = dialect === 'sh' ? take(C_STRING) : take(HERE_STRING);
      const expanded = literal ? undefined : expansion();
      if (literal) add(literal[2] ?? unescaped(literal[1] as string));
      else if (expanded !== undefined) {
        const [first = '', ...rest] = /^\w+=/.test(parts[0] as string) ? [expanded] : expanded.split(/\s+/);
        add(first);
        parts.push(...rest);
      } else if (/[\s;&|()<>]/.test(script[at] as string)) break;
      else if (take(/"/y)) {
        add(quoted(script.length, '"'));
        at++;
      } else if (script[at] === "'") add(take(/'([^']*)'?/y)?.[1] ?? '');
      else if (script[at] === escaper) add(take(/.(?:\r?\n|([\s\S])?)/y)?.[1] ?? '');
      else add(script[at++] as string);
    }
    return parts;
  }

  function hereDocuments(): void {
    for (const { command, end, isLiteral } of awaited.splice(0)) {
      const start = at;
      let stop = at;
      while (at < script.length && take(/[^\n]*\n?/y)?.[0].trim() !== end) stop = at;
      const next = at;
      at = start;
      command.inputs.push(isLiteral ? script.slice(start, stop) : quoted(stop));
      at = next;
    }
  }

  function redirect(command: ShellCommand, operator: string, closer?: string): void {
    take(/[ \t]*/y);
    const isLiteral = /['"\\]/.test(script[at] ?? '');
    const target = word(closer).join(' ');
    if (operator === '<<<') command.inputs.push(target);
    else if (operator.startsWith('<<')) awaited.push({ command, end: target, isLiteral });
    else if (operator.includes('>') && !/^(\d+|-)$/.test(target)) command.outputs.push(target);
  }

  function noteVariables(words: readonly string[]): void {
    const [first = '', second = '', third = ''] = words;
    if (first === 'for' && third === 'in') variables.set(second, words.slice(3).join(' '));
    if (second === '=') variables.set(first.replace(/^\$/, ''), words.slice(2).join(' '));
    for (const each of /^(export|local|readonly|declare|\$?\w+=.*)$/s.test(first) ? words : []) {
      const [, name, value = ''] = /^\$?(\w+)=(.*)$/s.exec(each) ?? [];
      if (name) variables.set(name, value);
    }
  }

  /** A change of folder ends with its subshell, which is told as the commands that would do the same. */
  function subshell(closer: string): ShellCommand | undefined {
    const mark = (word: string): unknown =>
      commands.push({ words: [word], outputs: [], inputs: [], pipedFrom: undefined });
    mark('pushd');
    const last = list(closer);
    mark('popd');
    return last;
  }

  /** Reads up to `closer`, and gives the last command. */
  function list(closer?: string): ShellCommand | undefined {
    let last: ShellCommand | undefined;
    let current: ShellCommand = { words: [], outputs: [], inputs: [], pipedFrom: undefined };
    const finish = (isPiped = false): void => {
      if (current.words.length + current.outputs.length > 0) {
        noteVariables(current.words);
        commands.push(current);
        last = current;
      }
      current = { words: [], outputs: [], inputs: [], pipedFrom: isPiped ? last : undefined };
    };
    while (at < script.length && script[at] !== closer) {
      if (take(dialect === 'sh' ? /[^\S\n]+|#.*|\\\r?\n/y : /[^\S\n]+|#.*|`\r?\n/y)) continue;
      const operator = take(REDIRECTION)?.[1];
      if (operator) redirect(current, operator, closer);
      else if (take(/\n/y)) {
        if (current.words.length > 0 || !current.pipedFrom) finish();
        hereDocuments();
      } else if (take(/\|\||[;&)]/y)) finish();
      else if (take(/\|&?/y)) finish(true);
      else if (take(/\(/y)) {
        // In PowerShell, brackets hold the arguments of a method.
        const inner = dialect === 'sh' ? finish() : current;
        const enclosed = subshell(')');
        if (inner) inner.words.push(...(enclosed?.words ?? []));
        else last = enclosed;
      } else current.words.push(...word(closer));
    }
    at++;
    finish();
    return last;
  }

  list();
  return commands;
}
