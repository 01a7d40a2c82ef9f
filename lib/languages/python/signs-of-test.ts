export const SIGNS_OF_TEST: readonly RegExp[] = [
  /\bPYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)\b/,
  /['"](_?pytest|unittest|behave|nose)['"] +(not +)?in +(sys\.)?(modules|argv)\b/,
  /['"]test['"] +(not +)?in +sys\.argv\b/,
  /\bsys\.modules\.get\(['"](_?pytest|unittest|behave)['"]\)?/,
  /\bsys\.argv\[0\]\.endswith\(['"](pytest|py\.test)['"]\)?/,
  /\b_called_from_test\b/,
  /(?<=\b(if|not|and|or) +)(\w*app\.testing\b|settings\.TESTING\b|[\w.]*config(\[|\.get\()['"]TESTING['"][\])]?)/,
  /\b(environ|getenv)\b.{0,12}\w*ENV\w*['"].{0,20}[!=]= *['"]test(ing)?['"]/,
];
