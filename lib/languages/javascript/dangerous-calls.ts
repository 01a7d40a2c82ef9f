import { type CallRules, isBuiltSql, isLiteral, varies } from '../../syntax/hazards.ts';
import { NAME, STRING, type Tokens, textOf } from '../../syntax/tokens.ts';
import { tokenize } from './imports/lexer.ts';

const WATCHED = /^['"](?:node:)?(child_process|vm|fs|node-serialize|jsonwebtoken)(?:\/promises)?['"]$/;
const MAX_BINDING_TOKENS = 100;

/** Reads back from each watched module's name over `import { a as b } from` or `const { a: b } = require(`. */
function aliases(tokens: Tokens): Map<string, string> {
  const found = new Map<string, string>();
  const at = (index: number): string => textOf(tokens, index);
  for (let index = 0; index < tokens.length; index++) {
    const module = tokens.kinds[index] === STRING ? WATCHED.exec(at(index))?.[1] : undefined;
    const isRequired = at(index - 2) === 'require' && at(index - 3) === '=';
    if (!module || (!isRequired && at(index - 1) !== 'from')) continue;
    const whole = isRequired && at(index + 2) === '.' ? `${module}.${at(index + 3)}` : module;
    let isNamed = false;
    for (let back = index - (isRequired ? 4 : 2); back > Math.max(-1, index - MAX_BINDING_TOKENS); back--) {
      const local = at(back);
      if (/^(import|export|const|let|var|;)$/.test(local)) break;
      if (local === '}' || local === '{') isNamed = local === '}';
      if (/^(as|:)$/.test(at(back - 1))) back -= 2;
      if (tokens.kinds[back] === NAME || at(back) === '*') found.set(local, isNamed ? `${whole}.${at(back)}` : whole);
      if (isRequired && !isNamed) break;
    }
  }
  return found;
}

export const javascript: CallRules = {
  extensions: /^\.([cm]?[jt]s|[jt]sx)$/,
  tokenize,
  aliases,
  request: /\b(req|request)\??\.(query|params?|body|headers|cookies|files)\b/,
  calls: [
    {
      hazard: 'code-injection',
      callee: /^((window|globalThis)\.)?eval$|^vm\.(runIn\w+Context|Script|compileFunction)$/,
      applies: (call) => varies(call.argument(0)),
    },
    { hazard: 'code-injection', callee: /^Function$/, applies: (call) => varies(call.written()) },
    {
      hazard: 'shell-injection',
      callee: /^child_process\.exec(Sync)?$/,
      applies: (call, fromRequest) => !!call.argument(0)?.isBuilt || fromRequest(call.argument(0)),
    },
    {
      hazard: 'query-injection',
      callee: /\.(query|execute|exec|raw|prepare|run|all|get|unsafe|\$(query|execute)RawUnsafe)$/,
      applies: (call) => isBuiltSql(call.argument(0)),
    },
    {
      hazard: 'unsafe-deserialization',
      callee: /^node-serialize\.unserialize$/,
      applies: (call) => varies(call.argument(0)),
    },
    {
      hazard: 'path-traversal',
      callee:
        /^fs\.(promises\.)?((read|write|append)File|create(Read|Write)Stream|unlink|rm)(Sync)?$|^res\.(sendFile|download)$/,
      applies: (call, fromRequest) =>
        fromRequest(call.argument(0)) && !/basename\(|\broot[:,}]/.test(call.argument(0)?.code + call.written().code),
    },
    {
      hazard: 'open-redirect',
      callee: /^(res|reply)\.redirect$/,
      applies: (call, fromRequest) => fromRequest(call.argument(0)) && /^req(uest)?\.[\w.]+$/.test(call.written().code),
    },
    { hazard: 'signing-key', callee: /^jsonwebtoken\.sign$/, applies: (call) => isLiteral(call.argument(1)) },
  ],
  settings: [
    { hazard: 'unverified-peer', name: 'rejectUnauthorized', applies: (value) => value.code === 'false' },
    {
      hazard: 'unverified-peer',
      name: 'NODE_TLS_REJECT_UNAUTHORIZED',
      applies: (value) => value.code === '0' || value.wording === '0',
    },
    { hazard: 'query-injection', name: '$where', applies: (value) => value.isBuilt },
  ],
};
