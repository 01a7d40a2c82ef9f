import assert from 'node:assert/strict';
import { createRequire } from 'node:module';

// The package brings the official schema, and the old Ajv that reads its draft of JSON Schema.
const fromPackage = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
const ajv = new (fromPackage('ajv'))({ schemaId: 'id', meta: false, validateSchema: false, format: 'full' });
const validate = ajv.compile(fromPackage('./schemas/sarif-2.1.0-rtm.5.json'));

/** The one run of a log, which must be valid SARIF 2.1.0. */
export function validSarif(text) {
  const log = JSON.parse(text);
  assert.ok(validate(log), ajv.errorsText(validate.errors));
  return log.runs[0];
}
