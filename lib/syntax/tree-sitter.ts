/** The part of a tree-sitter node that troth reads. It lives only as long as the visit that it is passed to. */
export interface SyntaxNode {
  readonly text: string;
  readonly startIndex: number;
  readonly endIndex: number;
  readonly startPosition: { readonly row: number };
  readonly endPosition: { readonly row: number };
}

export interface Match {
  readonly captures: readonly { readonly name: string; readonly node: SyntaxNode }[];
}

/** Parses a text and shows `visit` what the query matched. `problem` says why that may not be everything. */
export type Parse = <T>(text: string, visit: (matches: readonly Match[], problem: string | undefined) => T) => T;

/** Why something that the user must install cannot be used, and what would mend that. */
export interface Unusable {
  readonly unusable: string;
  readonly fix: string;
}

export interface Grammar {
  /** From the project root. */
  readonly file: string;
  /** Changes when the grammar's file or the runtime does. */
  readonly id: string;
  /** Throws if the file is no grammar for this runtime, or lacks a kind of node that the query names. */
  compile(query: string): Promise<Parse>;
}

/** The tree-sitter packages that a project has installed. Nothing is loaded until a grammar is compiled. */
export interface TreeSitter {
  /** The grammar in `file`, a project path, or else `tree-sitter-<name>.wasm` from an installed package. */
  grammar(name: string, file?: string): Grammar | undefined;
}
