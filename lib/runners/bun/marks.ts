/** What troth's preload adds to the title of a test that is expected to fail. */
export const EXPECTED_TO_FAIL = ' (expected to fail, says troth)';
