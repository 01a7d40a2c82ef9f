import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import type { Project } from '../../repo/project.ts';
import { extract } from './extract.ts';
import { folderOnDisk } from './folder.ts';
import { formatExtraction } from './graph-file.ts';
import { doctrineSnapshot, loadDoctrine } from './load.ts';
import { DOCTRINE_FOLDER } from './model.ts';

const DIRECTIVES: Readonly<Record<string, string>> = {
  '001-promise-what-can-be-seen': `id: DIRECTIVE_001
title: Promise what can be seen
intent: >
  State each requirement as something that a user or a caller can observe, so that a test can show it
  and a rewrite can keep it.
enforcement: required
integrity_rules:
  - A behavior names an input and an outcome, and no class, table or library.
  - What is left out on purpose is written down as left out.
tactic_refs: [examples-before-rules]
`,
  '002-decide-on-the-record': `id: DIRECTIVE_002
title: Decide on the record
intent: >
  Write down any choice that would be costly to undo, with the option that lost. The next reader
  cannot tell a decision from an accident unless you do.
enforcement: required
integrity_rules:
  - Read the decisions that govern the code before you plan a change to it.
  - To go against an accepted decision, supersede it first.
tactic_refs: [riskiest-part-first]
`,
  '003-one-purpose-per-change': `id: DIRECTIVE_003
title: One purpose per change
intent: >
  A change that does one thing can be reviewed, bisected and reverted. Keep a refactoring apart from
  a change of behavior.
enforcement: lenient-adherence
integrity_rules:
  - Each changed file is explained by the change's one-line summary.
  - Note the other faults that you find, and mend them in changes of their own.
tactic_refs: [trace-the-blast-radius]
`,
  '004-keep-tests-honest': `id: DIRECTIVE_004
title: Keep tests honest
intent: >
  A test that fails is information. Change the code to meet it, or say openly that the promise has
  changed; never bend the test until it agrees.
enforcement: required
integrity_rules:
  - Do not skip, loosen or delete an accepted test without an intent record.
  - Report as passing only what you ran and saw pass.
tactic_refs: [see-it-fail]
references:
  - type: tactic
    id: walk-the-edges
    when: The code reads input that it did not write.
`,
};

const TACTICS: Readonly<Record<string, readonly [name: string, purpose: string]>> = {
  'examples-before-rules': [
    'Examples before rules',
    'Write one ordinary case, one boundary and one refusal with real values. Where two people expect different outcomes, you have found the requirement.',
  ],
  'riskiest-part-first': [
    'Riskiest part first',
    'Name the assumption that would sink the plan, and try it with the cheapest experiment before building on it.',
  ],
  'trace-the-blast-radius': [
    'Trace the blast radius',
    'Before editing a file, learn what depends on it and which promises run through it. `troth context FILE` lists them.',
  ],
  'see-it-fail': [
    'See it fail',
    'Run a new test before the fix, and check that it fails for the reason that you expect. A test that was never red has shown nothing.',
  ],
  'walk-the-edges': [
    'Walk the edges',
    'Try nothing, one, very many, the same thing twice, two at once, and a failure half-way through.',
  ],
  'slice-end-to-end': [
    'Slice end to end',
    'Cut the work so that each piece makes one behavior true through every layer, and could be released alone.',
  ],
  'read-the-tests-first': [
    'Read the tests first',
    'Review the changed tests before the code, and ask what wrong code they would still let through.',
  ],
};

const [PROMISE, DECIDE, ONE_PURPOSE, HONEST] = Object.keys(DIRECTIVES);

const ACTIONS = {
  specify: { directives: [PROMISE], tactics: [] },
  plan: { directives: [PROMISE, DECIDE], tactics: [] },
  tasks: { directives: [PROMISE, ONE_PURPOSE], tactics: ['slice-end-to-end'] },
  implement: { directives: [PROMISE, DECIDE, ONE_PURPOSE, HONEST], tactics: [] },
  review: { directives: [PROMISE, DECIDE, ONE_PURPOSE, HONEST], tactics: ['read-the-tests-first'] },
};

function starterFiles(): [name: string, content: string][] {
  const header = 'schema_version: "1.0"\n';
  return [
    ...Object.entries(DIRECTIVES).map(([slug, text]) => [`directives/${slug}.directive.yaml`, header + text]),
    ...Object.entries(TACTICS).map(([id, [name, purpose]]) => [
      `tactics/${id}.tactic.yaml`,
      `${header}id: ${id}\nname: ${name}\npurpose: >\n  ${purpose.replaceAll('. ', '.\n  ')}\n`,
    ]),
    ...Object.entries(ACTIONS).map(([action, { directives, tactics }]) => [
      `missions/software-dev/actions/${action}/index.yaml`,
      `action: ${action}\ndirectives:\n${directives.map((slug) => `  - ${slug}\n`).join('')}tactics: [${tactics.join(', ')}]\n`,
    ]),
  ] as [string, string][];
}

/** Writes the starter doctrine and its graph, and gives their paths. A project that has doctrine keeps it as it is. */
export async function writeStarterDoctrine(project: Project): Promise<string[]> {
  const readFolder = () => folderOnDisk(project, DOCTRINE_FOLDER);
  if (existsSync(join(project.root, DOCTRINE_FOLDER)) && readFolder().names.length > 0) return [];
  const doctrine = await loadDoctrine(project, doctrineSnapshot(project));
  const write = (name: string, content: string): string => {
    writeProjectFile(project.root, `${DOCTRINE_FOLDER}/${name}`, content);
    return `${DOCTRINE_FOLDER}/${name}`;
  };
  const created = starterFiles().map(([name, content]) => write(name, content));
  const extraction = await extract(project, readFolder(), doctrine);
  return [...created, write('graph.yaml', await formatExtraction(project, extraction))];
}
