import type { BlockName } from './blocks.ts';

export interface ReferenceDocument {
  readonly title: string;
  /** Its derived parts, under their headings. The document applies if any of them has something to say. */
  readonly derived: Readonly<Record<string, BlockName>>;
  /** What only a person can add, under its heading. */
  readonly asked: Readonly<Record<string, string>>;
}

/** The twelve reference documents, by file name. */
export const REFERENCE_DOCUMENTS: Readonly<Record<string, ReferenceDocument>> = {
  PROJECT_OVERVIEW: {
    title: 'Project overview',
    derived: { Languages: 'languages', 'Most used packages': 'packages' },
    asked: { Purpose: 'Say what the project does, for whom, and what it leaves out on purpose.' },
  },
  ARCHITECTURE: {
    title: 'Architecture',
    derived: { 'Module map': 'modules' },
    asked: { Responsibilities: 'Give each module its one job, and follow one request from end to end.' },
  },
  DATABASE: {
    title: 'Database',
    derived: { 'Schema and migrations': 'database-files', Drivers: 'database-packages' },
    asked: { 'Data model': 'Describe the main entities, their invariants, and how a migration is rolled back.' },
  },
  API: {
    title: 'API',
    derived: { Routes: 'routes', Definitions: 'api-files' },
    asked: { Conventions: 'Describe authentication, errors, paging and versioning.' },
  },
  ENVIRONMENT: {
    title: 'Environment',
    derived: { Variables: 'variables' },
    asked: { Values: 'Say which variables are required and where their values come from. Put no secret here.' },
  },
  DEPLOYMENT: {
    title: 'Deployment',
    derived: { 'Pipelines and images': 'deployment-files' },
    asked: { Releasing: 'Give the steps of a release and of a rollback.' },
  },
  DEVELOPER: {
    title: 'Developer guide',
    derived: { Commands: 'commands' },
    asked: { 'First run': 'Give the steps from a fresh clone to a running program.' },
  },
  TESTING: {
    title: 'Testing',
    derived: { Runners: 'tests' },
    asked: { 'What to test where': 'Say which level a new test belongs to, and what each level needs to run.' },
  },
  STYLE_GUIDE: {
    title: 'Style guide',
    derived: { 'Enforced by tools': 'style-files' },
    asked: { 'Kept by people': 'List the conventions that no tool checks.' },
  },
  INFRASTRUCTURE: {
    title: 'Infrastructure',
    derived: { Definitions: 'infrastructure-files' },
    asked: { Environments: 'Name each environment, its owner, and where its logs are.' },
  },
  SECURITY: {
    title: 'Security',
    derived: { 'Sensitive code': 'security-files', Libraries: 'security-packages' },
    asked: { 'Trust boundaries': 'Say which input is untrusted, who may do what, and which risks are accepted.' },
  },
  TROUBLESHOOTING: {
    title: 'Troubleshooting',
    derived: { 'Required versions': 'versions' },
    asked: { 'Known problems': 'For each, give the symptom, the cause and the fix.' },
  },
};
