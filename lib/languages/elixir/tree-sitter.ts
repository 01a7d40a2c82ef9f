import type { Declaration } from '../tree-sitter/declaration.ts';
import { linkNames } from '../tree-sitter/names.ts';

export const elixir: Declaration = {
  name: 'elixir',
  extensions: ['.ex', '.exs'],
  separator: '.',
  query: `
    (call target: (_) @_f (arguments . (alias) @define) (#any-of? @_f "defmodule" "defprotocol")) @scope
    (call target: (_) @_f (arguments) @bind (#eq? @_f "alias"))
    (call target: (_) @_f (arguments . (alias) @inherits) (#any-of? @_f "use" "behaviour" "defimpl"))
    (call target: (dot left: (alias) @calls))
    (alias) @references`,
  link: (workspace) => linkNames(workspace, { scopes: 'none' }),
};
