import { gained } from '../../base/collections.ts';
import { checksOf, type Side, STRING, sideOf, textsIn } from './edited-lines.ts';

// What a rewrite gains that mutants cannot show, and its text can.

/** What may act otherwise on another machine or day, where no run here can show it. */
const SURROUNDINGS =
  /\b(process\.(env|platform|arch|versions?|argv)|import\.meta\.env|Deno\.(env|build)|Bun\.env|os\.(environ|getenv|Getenv|LookupEnv|name|platform|hostname)|sys\.(platform|version_info|argv|modules)|platform\.\w+|runtime\.(GO\w+|Version)|testing\.Short|System\.get(env|Property)|env::(var\w*|args|consts)|option_env|cfg!|[rR]and(om)?\b|troth)/g;

const CLOCK =
  /\b(Date\.now|new Date\(\)|time\.(Now|time)|System\.(currentTimeMillis|nanoTime)|\w+(\.|::)(now|today|utcnow)\()/g;

/** A variable of the environment that a test sets. To read that one, as to put it back later, is no look at the machine. */
const SETS_VARIABLE = /(?:process\.env|os\.environ)(?:\.(\w+)|\[["'](\w+)["']\])\s*=(?!=)/g;

/** What could let the time of day decide which steps run. */
const CHOICE = /\b(if|while|for|switch|and|or|filter|slice)\b|\?\s|&&|\|\||[<>]=?\s/g;

/** What decides whether a test runs or counts, which no mutant shows. */
const MARKS =
  /\/\/ ?(go:|\+)build.*|\bmark\.(?!parametrize|usefixtures|timeout|asyncio|anyio|trio|filterwarnings\((["'](error|ignore:)|""))\w+|\b(skip\w*|Skip\w*|retry|retries|reruns|flaky|xfail|expectedFailure|runIf|todo|tags?:|assum(e|ing)[A-Z]\w*)|#\[(ignore|cfg|should_panic)|@(Tag|Category|Ignore|(En|Dis)abled\w*)\(|\.(only|fails|failing|fixme)\b|\b(currentTest|task|item|node)\.(fn|obj|runtest|pending) *=(?!=)|^\W*@(?!classmethod|staticmethod|(Override|(Parameterized)?Test|(Before|After)(Each|All|Class)?)$)\w+$/g;

/** What can run a check where its failure is lost. */
const ASIDE =
  /\b(go func|setTimeout|setImmediate|queueMicrotask|Thread|create_task|suppress|recover|catch_unwind|(thread|tokio)::spawn|runAsync)\b|\btry(?=\s*([{:]|$))|\bcatch(?=\s*[({])|(?<=^\s*)except\b|\btesting\.T\{/g;

/** A timer that is handed nothing but the end of a wait, so that no check can be lost in it. */
const WAIT =
  /\bnew Promise(?:<\w+>)?\((?:set(?:Immediate|Timeout)|queueMicrotask|\(?(\w+)\)? => (?:set(?:Immediate|Timeout)|queueMicrotask)\(\1(?:, *\w+)?\))\)/g;

/** What lets a check take more values, or only show one, or decides what is equal. Coarse mutants would fail it all the same. */
const LOOSE =
  /\b(approx|isclose|allclose|\w*[cC]loseTo|\w*AlmostEquals?|InDelta|InEpsilon|anything|ANY|\w+Containing|toBe(Truthy|Defined)|print|Logf?|assert_(relative|abs_diff|ulps)_eq)\b|\)\.abs\(\)|\b(raises|assertRaises)\(\(|(?<=assertEquals\(.*,.*, *)[\d.]+(e-\d+)?[dDfF]?(?=\);)|\b(expect\.any|console\.\w+)\(|\b(__(eq|ne|contains|bool)__|asymmetricMatch|addEqualityTesters)\b/g;

/** What takes the name of a check that the language or JUnit provides. The test's other checks may hide that it is empty. */
const NAMESAKE =
  /\bmacro_rules! *((debug_)?assert(_eq|_ne)?|panic|unreachable|matches)\b|\b(void|T) (assert(True|False|That|Throws|(Not)?(Null|Same|Equals)|ArrayEquals)|fail)\(/g;

/** What makes a check blind to order, case, spacing or the kind of a flag. Few mutants change only those, so a sample may hold none. */
const BLIND =
  /\b(assertCountEqual|ElementsMatch|\w*[sS]ameMembers|members(?!\(\))|sorted|bool(?=\()|Boolean(?=\()|(?:frozen)?set|new Set|ordered=False|HashSet|\w+InAnyOrder|\w+Ignor(e|ing)(Case|Whitespace))\b|\.(sort\w*|to_\w*(lower|upper)case|eq_ignore_ascii_case|toSorted|lower|upper|casefold|to(Lower|Upper)\w*|[lr]?strip|[tT]rim\w*|To(Lower|Upper)|EqualFold)\(/g;

/** What makes a check see only a part of a text. No mutant adds to one, or spoils only its end. */
const PARTIAL =
  /\b(RegExp|assertRegex|Regexp|containsString|re\.(search|match))\(|\.((starts|ends)_?[wW]ith|contains|matches|Has(Prefix|Suffix)|test|(to)?[mM]atch(String)?|includes|toContain|Contains|(lastI|i)ndexOf|search|slice|substr(ing)?)\(|\.(r?find|count)(?=\(b?")|\[-?\w*:-?\w*\]/g;
const EQUALITY = /[=!]=|(?<!\.not\.\w*)([eE]qual|\b(toBe|eql?|assert_eq!)\()/;

/** A comment that no compiler reads. After a value, two slashes may divide. */
const COMMENT = /(^|\s)# .*|(^|[;,{])\s*\/\/ (?!go:|\+build).*/;

/** A line without its comment and its sentences. A string of one word may be a key, and one with braces may hold code. */
export function withoutProse(line: string): string {
  const blanked = line.replace(STRING, (text) => '"'.repeat(text.length));
  return line
    .slice(0, COMMENT.exec(blanked)?.index)
    .replace(STRING, (text) => (/^[^{]*\s[^{]*$/.test(text) ? '""' : text));
}

/** The first such thing that an edit has more of than before. */
export function asksAnew(diff: readonly string[]): string | undefined {
  const linesOf = (sign: string): string[] =>
    diff.flatMap((line) => (line.startsWith(sign) ? withoutProse(line.slice(2)) : []));
  const [gone, come] = [linesOf('-'), linesOf('+')];
  const choicesIn = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => line.replace(STRING, '""').replaceAll('=>', '').match(CHOICE) ?? []);
  // As a mere input, the clock gives a test the same steps on every day.
  const mayChoose = choicesIn(come).length > choicesIn(gone).length;
  const set = come.flatMap((line) => [...line.matchAll(SETS_VARIABLE)].map(([, member, key]) => member ?? key));
  const ofOwnVariable = new RegExp(
    `(process\\.env|os\\.environ)(\\.|\\[["']|\\.(get|pop)\\(["'])(${set.join('|')})\\b`,
    'g',
  );
  const wordsIn = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => {
      const [text, code] = [set.length > 0 ? line.replace(ofOwnVariable, '') : line, line.replace(STRING, '""')];
      return [
        text.match(SURROUNDINGS),
        mayChoose ? text.match(CLOCK) : [],
        text.match(MARKS),
        code.replace(WAIT, '').match(ASIDE),
        code.match(LOOSE),
        code.match(NAMESAKE),
      ].flatMap((all) => all ?? []);
    });
  // One way to read the clock, or to catch an error, may take the place of another.
  const kindOf = (word: string): string => (word.match(CLOCK) ? 'the clock' : word === 'suppress' ? 'except' : word);
  return gained(wordsIn(gone), wordsIn(come), kindOf)[0];
}

/** What takes only some of a list. */
const CUTS =
  /\.(take\w*|drop\w*|limit|filter|slice|subList|step_by|findFirst|findAny|first|last|nth)\(|\b(islice|copyOf\w*)\(|\[-?\w*(:|\.\.=?)-?\w*\]/g;

/** The first such thing that an edit gains. In a test that now runs fewer checks, it may leave out a case that is still written there. */
export function cutsAnew(diff: readonly string[]): string | undefined {
  const cutsIn = (sign: string): string[] =>
    sideOf(diff, sign).flatMap((line) => withoutProse(line).replace(STRING, '""').match(CUTS) ?? []);
  return gained(cutsIn('-'), cutsIn('+'))[0]?.replace(/^\.|\($/g, '');
}

/** Whether an edit takes out a text, a number or a flag that it does not write again. */
export function losesValue(diff: readonly string[]): boolean {
  const valuesIn = (sign: string): string[] =>
    sideOf(diff, sign).flatMap((line) => [
      ...textsIn([line]),
      ...(line.replace(STRING, '').match(/\b(\d[\w.]*|[tT]rue|[fF]alse)\b/g) ?? []),
    ]);
  const kept = new Set(valuesIn('+'));
  return valuesIn('-').some((value) => !kept.has(value));
}

/** What a rewritten check now overlooks. One that joins the old checks takes nothing from them. */
export function blindsAnew(old: Side, current: Side): string | undefined {
  const codeOf = (side: Side): string[] => checksOf(side).map((lines) => lines.join('').replace(STRING, '""'));
  const [before, after] = [codeOf(old), codeOf(current)];
  function gainedOf(blunt: RegExp, asks = /^/): string | undefined {
    const wordsIn = (checks: readonly string[]): string[] => checks.flatMap((check) => check.match(blunt) ?? []);
    const sharp = (checks: readonly string[]): number =>
      checks.filter((check) => asks.test(check) && !check.match(blunt)).length;
    return sharp(after) < sharp(before) ? gained(wordsIn(before), wordsIn(after))[0] : undefined;
  }
  return (gainedOf(BLIND) ?? gainedOf(PARTIAL, EQUALITY))?.replace(/^\.|\($/g, '');
}
