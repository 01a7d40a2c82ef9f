import type { Tree } from 'web-tree-sitter';

type Call = (tree: number) => number;

/** The object that `Parser.init` is given, to which it adds the runtime's own functions. */
export type Runtime = Readonly<Record<`_ts_${string}_wasm`, Call>>;

export interface Cursor {
  typeId(): number;
  fieldId(): number;
  start(): number;
  end(): number;
  /** Each gives 1 if it could move. */
  toFirstChild(): number;
  toNextSibling(): number;
  toParent(): number;
  delete(): void;
}

/**
 * web-tree-sitter's own cursor copies itself into the runtime's one buffer for every question, which takes longer than
 * the parse. This one stays there, so nothing else may call the runtime until it is deleted. These functions are
 * private to the package, whose version is pinned.
 */
export function cursorOver(runtime: Runtime, tree: Tree): Cursor {
  const address = (tree as unknown as readonly [number])[0];
  const bound = (name: string): (() => number) => (runtime[`_ts_tree_${name}_wasm`] as Call).bind(undefined, address);
  bound('root_node')();
  bound('cursor_new')();
  return {
    typeId: bound('cursor_current_node_type_id'),
    fieldId: bound('cursor_current_field_id'),
    start: bound('cursor_start_index'),
    end: bound('cursor_end_index'),
    toFirstChild: bound('cursor_goto_first_child'),
    toNextSibling: bound('cursor_goto_next_sibling'),
    toParent: bound('cursor_goto_parent'),
    delete: bound('cursor_delete'),
  };
}
