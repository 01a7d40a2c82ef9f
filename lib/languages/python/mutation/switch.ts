/** Gives the module `scripts/probes/shared/troth_switch.py`, with no import statement that would have to find a line. */
export const SWITCH = '__import__("troth_switch")';
