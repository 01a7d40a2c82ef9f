import { createRepo } from '../../support/repo.ts';

export const ADR_FILE = 'knowledge-base/decisions/ADR-001-layers.md';
export const PRINCIPLES_FILE = 'knowledge-base/principles.md';
export const PRINCIPLES_LOG = 'knowledge-base/principle-resolutions.jsonl';

export const PRINCIPLES = `# Principles

## Principles

1. **No secrets in logs.** Tokens and passwords are never logged.
   _Why: logs are read by many._
2. **Fail closed.** An error denies access.
`;

/** The text of a decision. `more` is further lines of frontmatter. */
export function adrText(
  more = '',
  { id = 'ADR-001', status = 'accepted', decision = 'The UI never reads the database.' } = {},
) {
  return `---\nid: ${id}\ntitle: Title of ${id}\nstatus: ${status}\n${more}${more && '\n'}---\n\n## Decision\n\n${decision}\n`;
}

/** A `rules:` key. Each rule is an object. */
export function rulesKey(...rules) {
  const items = rules.flatMap((rule) =>
    Object.entries(rule).map(([key, value], index) => `  ${index === 0 ? '-' : ' '} ${key}: ${JSON.stringify(value)}`),
  );
  return ['rules:', ...items].join('\n');
}

export function specWith(id, more) {
  return `---\nid: ${id}\ntitle: Title of ${id}\n${more}\n---\n\n## What\n\nThe body of ${id}.\n`;
}

export const AUTH = `import { query } from './db.js';

export function login(user, token) {
  const row = query(user);
  console.log('login', token);
  return row.token === token;
}
`;

/** A committed project with two principles, in which src/auth.js logs a token on line 5. */
export function principledRepo(files = {}) {
  return createRepo({
    [PRINCIPLES_FILE]: PRINCIPLES,
    'src/db.js': 'export const query = (user) => ({ user });\n',
    'src/auth.js': AUTH,
    ...files,
  }).commit();
}

export function logLines(repo, file = PRINCIPLES_LOG) {
  return repo
    .read(file)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export const places = ({ findings }) =>
  findings.map(({ rule, file, line }) => `${rule} ${file}${line ? `:${line}` : ''}`);
