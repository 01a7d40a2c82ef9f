export interface Tool {
  readonly command: string;
  readonly verb: string;
  /** When an agent should reach for it. The verb's own summary comes first. */
  readonly use: string;
  /** The options that it offers. None of them may name a file outside the project, or choose a worker. */
  readonly options: readonly string[];
  readonly required?: readonly string[];
}

/** A short list: each tool that a server offers costs the agent context on every turn. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  context: {
    command: 'context',
    verb: '',
    use: 'Call it first, with the files that you will change. An earlier section outranks a later one.',
    options: ['files', 'base', 'action', 'tag', 'budget'],
  },
  check: {
    command: 'check',
    verb: '',
    use: "Call it after editing and before committing. It runs the project's affected tests. A finding names its fix: mend the code, not the test.",
    options: ['staged', 'base', 'all'],
  },
  impact: {
    command: 'code-graph',
    verb: 'impact',
    use: 'Call it to learn which files depend on the ones that you will change.',
    options: ['files', 'base'],
  },
  affected_behaviors: {
    command: 'behavior-graph',
    verb: 'affected',
    use: 'Call it to learn which promised behaviors a change to these files could break. It runs no test.',
    options: ['files'],
  },
  search_specs: {
    command: 'spec',
    verb: 'search',
    use: 'Call it to learn whether something that looks like a bug is intended.',
    options: ['words', 'state', 'category'],
  },
  show_spec: {
    command: 'spec',
    verb: 'show',
    use: 'Call it with an id that another tool gave, to see its state, test and decisions.',
    options: ['id'],
  },
  status: {
    command: 'status',
    verb: 'show',
    use: 'Call it to find work that is owed, or to see where the project stands.',
    options: ['limit'],
  },
  record_knowledge: {
    command: 'knowledge',
    verb: 'new',
    use: 'Call it when the work taught you something that the code does not say, such as why a finding was wrong or why a test kept failing. Give one fact and its files. Only a person promotes it.',
    options: ['files', 'title', 'summary', 'detail', 'tag'],
  },
  declare_intent: {
    command: 'intent',
    verb: 'new',
    use: 'Call it only after a person has agreed that these guarantees should change, and give their name as approver. Never call it just to get past a failing check.',
    options: ['behavior', 'test', 'rationale', 'approver'],
    required: ['approver'],
  },
};
