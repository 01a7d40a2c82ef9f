/** Only `accepted` carries a guarantee. `confirmed` is agreed intent that is still owed a test. */
export const STATES = ['proposed', 'confirmed', 'accepted', 'quarantined', 'deprecated'] as const;

export type State = (typeof STATES)[number];
