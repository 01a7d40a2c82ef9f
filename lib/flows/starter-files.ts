import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KNOWLEDGE_BASE } from '../base/paths.ts';
import { writeProjectFile } from '../repo/atomic-write.ts';

const STARTER_FILES: Readonly<Record<string, string>> = {
  'README.md': `# Knowledge base

What this project intends, in files that troth holds it to.

| Path | Holds |
|---|---|
| \`specs/\` | Specs, each with the behaviors that it promises and the tests that show them |
| \`intents/\` | One record for each deliberate change to an accepted behavior |
| \`decisions/\` | Decisions that span the project |
| \`principles.md\` | The rules that outrank all of the above |
| \`settings.json\` | How strict the gates are, and how tests run |
| \`.graph/behavior.json\` | Generated: the files that each behavior's test exercises |
`,
  'principles.md': `# Principles

The few rules that outrank every decision and spec. Number each one, and start it with a short title in bold.

## Principles
`,
  'settings.json': '{\n  "version": 1\n}\n',
};

/** Writes the starter files that are missing, and gives their paths. */
export function scaffoldKnowledgeBase(root: string): string[] {
  return Object.entries(STARTER_FILES).flatMap(([name, content]) => {
    const path = `${KNOWLEDGE_BASE}/${name}`;
    return !existsSync(join(root, path)) && writeProjectFile(root, path, content) ? [path] : [];
  });
}
