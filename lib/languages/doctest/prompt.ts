/** The start of an example, which in a docstring may follow the quotes. */
export const PROMPT = /(^|["'])[ \t]*>>> /m;
