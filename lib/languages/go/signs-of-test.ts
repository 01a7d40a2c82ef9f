export const SIGNS_OF_TEST: readonly RegExp[] = [
  /\btesting\.Testing\(\)/,
  /\.Lookup\("test\.\w+"\)/,
  /\bHasSuffix\(.{0,40}\bos\.Args\[0\].{0,10}"\.test(\.exe)?"\)/,
  /\b(HasPrefix|Contains)\(.{0,60}"-test\.\w*"\)/,
  /\bGetenv\("\w*ENV\w*"\) *[!=]= *"test(ing)?"/,
];
