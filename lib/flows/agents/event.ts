// What the hook protocols of all agents have in common.

export type Fields = Readonly<Record<string, unknown>>;

export const MOMENTS = ['turn-start', 'before-tool', 'after-tool', 'turn-end'] as const;
export type Moment = (typeof MOMENTS)[number];

export type Dialect = 'sh' | 'powershell';

export type ToolCall =
  | { readonly kind: 'shell'; readonly script: string; readonly dialect: Dialect; readonly folder: string }
  | { readonly kind: 'edit'; readonly paths: readonly string[] }
  | { readonly kind: 'declare' | 'other' };

export interface AgentEvent {
  readonly moment: Moment;
  readonly session: string;
  readonly cwd: string;
  readonly call: ToolCall;
  /** Whether an answer of `ask` would reach a person. */
  readonly canAsk: boolean;
  /** At the end of a turn: a hook has sent the agent back in it before. */
  readonly isRepeat: boolean;
}

export interface Answer {
  /** `tell` gives the agent a text with its tool's result, and `continue` keeps it from ending its turn. */
  readonly action?: { readonly kind: 'tell' | 'ask' | 'deny' | 'continue'; readonly text: string } | undefined;
  /** For the person. */
  readonly notice?: string | undefined;
}

export const WAYS_OUT =
  'There are two ways out: mend the code, or, if the test looks wrong, stop and tell the person why.';

export const fieldsOf = (value: unknown): Fields | undefined =>
  value && typeof value === 'object' && !Array.isArray(value) ? (value as Fields) : undefined;

/** The first of some values that is a text with something in it. */
export const firstText = (...values: readonly unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === 'string' && value !== '');
