import type { Parsed } from './parsed.ts';

/** Every file format, loaded on first use. A module that exports `parse(text)` can be read through the cache. */
export const schemas = {
  adr: () => import('./adr.ts'),
  'adr-foreign': () => import('./adr-foreign.ts'),
  'behavior-doubts': () => import('./behavior-doubts.ts'),
  'behavior-graph': () => import('./behavior-graph.ts'),
  'bun-lock': () => import('./lockfiles/bun.ts'),
  drafts: () => import('./drafts.ts'),
  'cargo-manifest': () => import('./cargo-manifest.ts'),
  'config-file': () => import('./config-file.ts'),
  constitution: () => import('./foreign/constitution.ts'),
  'doctrine-action': () => import('./doctrine-action.ts'),
  'doctrine-artifact': () => import('./doctrine-artifact.ts'),
  'doctrine-graph': () => import('./doctrine-graph.ts'),
  'doctrine-ledger': () => import('./doctrine-ledger.ts'),
  'go-mod': () => import('./lockfiles/go-mod.ts'),
  intent: () => import('./intent.ts'),
  json: () => import('./json.ts'),
  junit: () => import('./junit.ts'),
  kiro: () => import('./foreign/kiro.ts'),
  'knowledge-config': () => import('./knowledge-config.ts'),
  'knowledge-evidence': () => import('./knowledge-evidence.ts'),
  'knowledge-fields': () => import('./knowledge-fields.ts'),
  'knowledge-mirror': () => import('./knowledge-mirror.ts'),
  'knowledge-node': () => import('./knowledge-node.ts'),
  'knowledge-overlay': () => import('./knowledge-overlay.ts'),
  'knowledge-routes': () => import('./knowledge-routes.ts'),
  'knowledge-task': () => import('./knowledge-task.ts'),
  markdown: () => import('./markdown.ts'),
  'markdown-outline': () => import('./markdown-outline.ts'),
  'agent-settings': () => import('./agent-settings.ts'),
  'npm-lock': () => import('./lockfiles/npm.ts'),
  openspec: () => import('./foreign/openspec.ts'),
  osv: () => import('./osv.ts'),
  patch: () => import('./patch.ts'),
  patterns: () => import('./patterns.ts'),
  'pnpm-lock': () => import('./lockfiles/pnpm.ts'),
  'pnpm-workspace': () => import('./pnpm-workspace.ts'),
  'poetry-lock': () => import('./lockfiles/poetry.ts'),
  principles: () => import('./principles.ts'),
  requirements: () => import('./lockfiles/requirements.ts'),
  'resolution-log': () => import('./resolution-log.ts'),
  pubspec: () => import('./pubspec.ts'),
  'review-answer': () => import('./review-answer.ts'),
  rst: () => import('./rst.ts'),
  sarif: () => import('./sarif.ts'),
  secrets: () => import('./secrets.ts'),
  'security-answers': () => import('./security-answers.ts'),
  'security-ledger': () => import('./security-ledger.ts'),
  settings: () => import('./settings.ts'),
  'settings-writer': () => import('./settings-writer.ts'),
  spec: () => import('./spec.ts'),
  'spec-kit': () => import('./foreign/spec-kit.ts'),
  'spec-link': () => import('./spec-link.ts'),
  'spec-writer': () => import('./spec-writer.ts'),
  'test-times': () => import('./test-times.ts'),
  'uv-lock': () => import('./lockfiles/uv.ts'),
  versions: () => import('./versions.ts'),
  'worker-answer': () => import('./worker-answer.ts'),
  'worker-config': () => import('./worker-config.ts'),
  xml: () => import('./xml.ts'),
  'yarn-lock': () => import('./lockfiles/yarn.ts'),
  zip: () => import('./zip.ts'),
};

export type Schemas = typeof schemas;

export type Module<F extends keyof Schemas> = Awaited<ReturnType<Schemas[F]>>;

export type RecordFormat = {
  [F in keyof Schemas]: Module<F> extends { parse(text: string): Parsed<unknown> } ? F : never;
}[keyof Schemas];

export type RecordOf<F extends RecordFormat> =
  Module<F> extends { parse(text: string): infer Result }
    ? Result extends { ok: true; value: infer T }
      ? T
      : never
    : never;
