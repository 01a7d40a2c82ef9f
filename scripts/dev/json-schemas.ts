import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { adrSchema } from '../../schemas/adr.ts';
import { behaviorGraphSchema } from '../../schemas/behavior-graph.ts';
import { doctrineActionSchema } from '../../schemas/doctrine-action.ts';
import { doctrineArtifactSchema } from '../../schemas/doctrine-artifact.ts';
import { doctrineGraphSchema } from '../../schemas/doctrine-graph.ts';
import { doctrineLedgerSchema } from '../../schemas/doctrine-ledger.ts';
import { intentSchema } from '../../schemas/intent.ts';
import { knowledgeConfigSchema } from '../../schemas/knowledge-config.ts';
import { knowledgeNodeSchema } from '../../schemas/knowledge-node.ts';
import { knowledgeRoutesSchema } from '../../schemas/knowledge-routes.ts';
import { resolutionSchema } from '../../schemas/resolution-log.ts';
import { securityLedgerSchema } from '../../schemas/security-ledger.ts';
import { settingsSchema } from '../../schemas/settings.ts';
import { specSchema } from '../../schemas/spec.ts';
import { workerConfigSchema } from '../../schemas/worker-config.ts';

const SCHEMAS: Readonly<Record<string, readonly [title: string, schema: z.ZodMiniType]>> = {
  settings: ['knowledge-base/settings.json', settingsSchema],
  spec: ["A spec's frontmatter", specSchema],
  intent: ["An intent record's frontmatter", intentSchema],
  adr: ["A decision's frontmatter", adrSchema],
  resolution: ['One line of a resolution log', resolutionSchema],
  behavior: ['knowledge-base/.graph/behavior.json', behaviorGraphSchema],
  findings: ['The security ledger, findings.json', securityLedgerSchema],
  'doctrine-graph': ['A doctrine graph', doctrineGraphSchema],
  'doctrine-artifact': ['A directive, tactic, guide or profile', doctrineArtifactSchema],
  'doctrine-action': ["An action's index.yaml", doctrineActionSchema],
  'doctrine-ledger': ['accepted_differences.yaml', doctrineLedgerSchema],
  'knowledge-node': ["A knowledge node's frontmatter", knowledgeNodeSchema],
  'knowledge-config': ['propagation_config.yaml', knowledgeConfigSchema],
  'knowledge-routes': ['task-routes.yaml', knowledgeRoutesSchema],
  workers: ["The user's workers.json", workerConfigSchema],
};

/**
 * Writes JSON Schemas for editors. They describe each value in its clean form, which is zod's output. As when troth
 * reads a file, a key that has a default may be left out, and unknown keys are allowed.
 */
export function writeJsonSchemas(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, [title, schema]] of Object.entries(SCHEMAS)) {
    const json = z.toJSONSchema(schema, {
      target: 'draft-7',
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        const { def } = zodSchema._zod;
        if (def.type !== 'object') return;
        if (!def.catchall) delete jsonSchema.additionalProperties;
        jsonSchema.required = Object.keys(def.shape).filter(
          (key) => !z.safeParse(def.shape[key] as z.ZodMiniType, undefined).success,
        );
      },
    });
    writeFileSync(join(folder, `${name}.schema.json`), `${JSON.stringify({ title, ...json }, null, 2)}\n`);
  }
}
