/** Only an accepted decision binds. */
export const ADR_STATUSES = ['proposed', 'accepted', 'superseded', 'deprecated', 'rejected'] as const;

export type AdrStatus = (typeof ADR_STATUSES)[number];

/** `7`, `0007`, `adr7` and `ADR-007` are one id. */
export function adrId(typed: string): string {
  const digits = /^(?:adr[-_ ]?)?0*(\d+)$/i.exec(typed.trim())?.[1];
  return digits === undefined ? typed.trim() : `ADR-${digits.padStart(3, '0')}`;
}
