// What the folders above a file say of it.

const FOREIGN = /(^|\/)(node_modules|bower_components|_?vendor(ed)?|third[-_]party|site-packages|\.venv|\.yarn)\//;
const INPUTS =
  /(^|\/)(__fixtures__|__testfixtures__|test[-_]?data)\/|(^|\/)(tests?|__tests__|specs?|e2e)\/(.*\/)?fixtures?\//;
const FIXTURES = /(^|\/)(fixtures?|templates?)\//;
const ASIDE = /(^|\/)_?(examples?|samples?|demos?|playgrounds?|benchmarks?|docs?|templates?|fixtures?)\//;
/** Below these, a folder is named for a feature. */
const INSIDE = /(^|\/)(src|lib|app|internal|pkg|tests?|__tests__|specs?)\/.*/;

/** Other people's code, and the inputs of tests, whatever they look like. */
export const isNoTest = (path: string): boolean => FOREIGN.test(path) || INPUTS.test(path);

/** A file here is a test only if a runner is known to take it. */
export const mayBeFixture = (path: string): boolean => FIXTURES.test(path);

/** A project of its own beside the product, whose dependencies are seldom installed. */
export const isAside = (path: string): boolean => ASIDE.test(path.replace(INSIDE, '/'));
