import { theSwitch } from './switch.ts';

// What rewritten JavaScript calls. Each rewritten file loads this by its path, so it needs nothing of the runner.
module.exports = theSwitch();
