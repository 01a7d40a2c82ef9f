/** Matches a text whose comments may hold a block of code. */
export const BLOCK_SIGN = /^[ \t]*(\/[/*][/*!]|\*)?[ \t]*(```|~~~)|^[ \t]*\/\/[/!] {4,}\S/m;
