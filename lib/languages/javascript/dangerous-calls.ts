import { type CallRules, isBuiltSql, isLiteral, SQL_HINT, varies } from '../../syntax/hazards.ts';
import { child, type SyntaxNode, visit } from '../../syntax/tree.ts';
import { tokenize } from './imports/lexer.ts';
import { listedNames, takenNames } from './outline/modules.ts';

const WATCHED = /^(?:node:)?(child_process|vm|fs|node-serialize|jsonwebtoken)(?:\/promises)?$/;

/** The watched module that a node names or requires, with the member that it takes: `require('fs').promises`. */
function moduleOf(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'MemberExpression')
    return moduleOf(child(node, 'object'))?.concat(`.${child(node, 'property')?.value}`);
  const isRequired = node?.type === 'TSExternalModuleReference' || child(node, 'callee')?.value === 'require';
  const name = isRequired ? node?.children.at(-1) : node?.field === 'source' ? node : undefined;
  return WATCHED.exec(name?.value ?? '')?.[1];
}

/** From `import { a as b } from` and `const { a: b } = require(`. */
function imported(root: SyntaxNode): ReturnType<CallRules['imported']> {
  const names = new Map<string | undefined, string>();
  visit(root, (node) => {
    if (!/^(ImportDeclaration|TSImportEqualsDeclaration|VariableDeclarator|AssignmentExpression)$/.test(node.type))
      return;
    const module = moduleOf(child(node, 'source') ?? node.children.at(-1));
    if (!module) return;
    const target = child(node, 'id') ?? child(node, 'left');
    for (const { original, alias } of target ? takenNames(target) : listedNames(node))
      names.set(alias, /^(\*|default)$/.test(original) ? module : `${module}.${original}`);
  });
  return (node) => (node.type === 'Identifier' ? names.get(node.value) : moduleOf(node));
}

export const rules: CallRules = {
  grammar: 'javascript',
  syntax: {
    call: /^(Call|OptionalCall|New)Expression$/,
    member: /^(Optional)?MemberExpression$/,
    string: /^(String|Template)Literal$/,
    function: /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/,
    assignment: /^(VariableDeclarator|AssignmentExpression)$/,
    pair: /^((Object|Class)Property|AssignmentPattern)$/,
  },
  hints: [
    [/\b(eval|Function)\s*\(|\b(child_process|vm|node-serialize|jsonwebtoken|rejectUnauthorized)\b|NODE_TLS_|\$where/],
    [/\breq(uest)?\s*\??\./, /\b(fs|sendFile|download|redirect)\b/],
    [/\.(query|exec|raw|prepare|run|all|get|unsafe|\$)/, SQL_HINT],
  ],
  tokenize,
  imported,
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
