import { type CallRules, isBuiltSql, isLiteral, varies } from '../../syntax/hazards.ts';
import { LINE_END, NAME, type Tokens, textOf } from '../../syntax/tokens.ts';
import { tokenize } from './imports/lexer.ts';

/** From `import a as b` and `from a import b as c`. */
function aliases(tokens: Tokens): Map<string, string> {
  const found = new Map<string, string>();
  for (let index = 0; index < tokens.length; index++) {
    if (tokens.kinds[index] !== NAME || !/^(from|import)$/.test(textOf(tokens, index))) continue;
    const words: string[] = [];
    for (; index < tokens.length && tokens.kinds[index] !== LINE_END; index++) words.push(textOf(tokens, index));
    const [, module, names = ''] = /^(?:from (.*) )?import (.*)/s.exec(words.join(' ').replace(/ ?\. /g, '.')) ?? [];
    for (const [, name, local = name] of names.matchAll(/([\w.]+)(?: as (\w+))?/g))
      found.set(local as string, module ? `${module}.${name}` : (name as string));
  }
  return found;
}

export const python: CallRules = {
  extensions: /^\.py$/,
  tokenize,
  aliases,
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
