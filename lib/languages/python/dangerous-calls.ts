import { type CallRules, isBuiltSql, isLiteral, SQL_HINT, varies } from '../../syntax/hazards.ts';
import { child, childrenIn, findAll, type SyntaxNode } from '../../syntax/tree.ts';
import { tokenize } from './imports/lexer.ts';

const dotted = (name: SyntaxNode | undefined): string => name?.value || (name?.children.map(dotted).join('') ?? '');

/** From `import a as b` and `from a import b as c`. */
function imported(root: SyntaxNode): ReturnType<CallRules['imported']> {
  const names = new Map<string, string>();
  for (const statement of findAll(root, ({ type }) => /^import_(from_)?statement$/.test(type))) {
    const module = dotted(child(statement, 'module_name'));
    for (const each of childrenIn(statement, 'name')) {
      const name = dotted(child(each, 'name') ?? each);
      names.set(child(each, 'alias')?.value ?? name, module ? `${module}.${name}` : name);
    }
  }
  return ({ value }) => names.get(value);
}

export const rules: CallRules = {
  grammar: 'python',
  syntax: {
    call: /^call$/,
    member: /^attribute$/,
    string: /^string$/,
    function: /^(function_definition|lambda)$/,
    assignment: /^((augmented_)?assignment|named_expression)$/,
  },
  hints: [
    [/(?<![.\w])(eval|exec)\s*\(|\b(system|popen)(\s*\(| +as\b)|get(status)?output|\b(shell|verify)\s*=/],
    [/render_template_string|_create_unverified|\bjwt\b/],
    [/\b(c?[pP]ickle|dill|marshal|yaml)\b/, /load/],
    [/\brequest\s*\./, /\b(open|send_file|remove|unlink)\b/],
    [/\.\s*(execute|raw|read_sql)|sqlalchemy/, SQL_HINT],
  ],
  tokenize,
  imported,
  request: /\brequest\.(args|form|values|json|get_json|data|body|files|cookies|headers|GET|POST|FILES|COOKIES)\b/,
  calls: [
    { hazard: 'code-injection', callee: /^(eval|exec)$/, applies: (call) => varies(call.argument(0)) },
    {
      hazard: 'shell-injection',
      callee: /^os\.(system|popen)$|^subprocess\.get(status)?output$/,
      applies: (call) => varies(call.argument(0)),
    },
    {
      hazard: 'shell-injection',
      callee: /^subprocess\.\w+$/,
      applies: (call) => call.written().code.includes(',shell=True') && varies(call.argument(0)),
    },
    {
      hazard: 'query-injection',
      callee: /\.(execute|executemany|executescript|raw|read_sql)$|^sqlalchemy\.(sql\.)?text$/,
      applies: (call) => isBuiltSql(call.argument(0)),
    },
    {
      hazard: 'template-injection',
      callee: /\brender_template_string$/,
      applies: (call, fromRequest) => !!call.argument(0)?.isBuilt || fromRequest(call.argument(0)),
    },
    {
      hazard: 'unsafe-deserialization',
      callee: /^(c?[pP]ickle|dill|marshal)\.loads?$|^yaml\.unsafe_load$/,
      applies: (call) => varies(call.argument(0)),
    },
    {
      hazard: 'unsafe-deserialization',
      callee: /^yaml\.load(_all)?$/,
      applies: (call) => !call.argument(1) || /[.=,]C?(Unsafe)?Loader,?$/.test(call.written().code),
    },
    {
      hazard: 'path-traversal',
      callee: /^(open|flask\.send_file|os\.(remove|unlink))$/,
      applies: (call, fromRequest) =>
        fromRequest(call.argument(0)) && !/secure_filename|basename|safe_join/.test(call.argument(0)?.code ?? ''),
    },
    { hazard: 'signing-key', callee: /^(jose\.)?jwt\.encode$/, applies: (call) => isLiteral(call.argument(1)) },
    {
      hazard: 'unverified-peer',
      callee: /^(requests|httpx)\./,
      applies: (call) => /\bverify=False\b/.test(call.written().code),
    },
    { hazard: 'unverified-peer', callee: /^ssl\._create_unverified_context$/, applies: () => true },
  ],
  settings: [],
};
