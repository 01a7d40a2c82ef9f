export const CHARACTERS_PER_TOKEN = 4;

/** Needs no tokenizer, and is the same for every model. Code and scripts other than Latin cost more than it says. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}
