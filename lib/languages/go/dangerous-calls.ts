import type { Call } from '../../syntax/calls.ts';
import { type CallRules, isBuiltSql, SQL_HINT, varies } from '../../syntax/hazards.ts';
import { tokenize } from './imports/lexer.ts';

/** The `Context` form of a function takes its context first. */
function argument(call: Call, position: number): ReturnType<Call['argument']> {
  return call.argument(position + Number(call.callee.endsWith('Context')));
}

export const rules: CallRules = {
  grammar: 'go',
  syntax: {
    call: /^call_expression$/,
    member: /^selector_expression$/,
    string: /^(\w+_string|rune)_literal$/,
    function: /^(function_declaration|method_declaration|func_literal)$/,
    assignment: /^(short_var_declaration|assignment_statement|var_spec|const_spec)$/,
    pair: /^keyed_element$/,
  },
  hints: [
    [/["`]-c["`]|Insecure(Skip|Ignore)/],
    [/FormValue|PathValue|\bURL\.\s*Query/, /\b(os|ioutil)\./],
    [/\.\s*(Query|Exec|Prepare|Raw)/, SQL_HINT],
  ],
  tokenize,
  imported: () => () => undefined,
  request: /\.((Post)?FormValue|PathValue|URL\.Query)\(/,
  calls: [
    {
      hazard: 'shell-injection',
      callee: /^exec\.Command(Context)?$/,
      applies: (call) =>
        /(^|\/)(ba|z)?sh$/.test(argument(call, 0)?.wording ?? '') &&
        argument(call, 1)?.wording === '-c' &&
        varies(argument(call, 2)),
    },
    {
      hazard: 'query-injection',
      callee: /\.((Query|QueryRow|Exec|Prepare)(Context)?|Raw)$/,
      applies: (call) => isBuiltSql(argument(call, 0)),
    },
    {
      hazard: 'path-traversal',
      callee: /^(os|ioutil)\.(Open|OpenFile|Create|ReadFile|WriteFile|Remove)$/,
      applies: (call, fromRequest) => fromRequest(call.argument(0)) && !call.argument(0)?.code.includes('.Base('),
    },
    { hazard: 'unverified-peer', callee: /^ssh\.InsecureIgnoreHostKey$/, applies: () => true },
  ],
  settings: [{ hazard: 'unverified-peer', name: 'InsecureSkipVerify', applies: (value) => value.code === 'true' }],
};
