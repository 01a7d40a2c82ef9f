import type { Declaration } from './declaration.ts';
import { go, javascript, python, tsx, typescript } from './languages/built-in.ts';
import { c, cpp, objc } from './languages/c.ts';
import { cSharp } from './languages/c-sharp.ts';
import { css } from './languages/css.ts';
import { dart } from './languages/dart.ts';
import { elixir } from './languages/elixir.ts';
import { haskell } from './languages/haskell.ts';
import { julia } from './languages/julia.ts';
import { java, kotlin, scala } from './languages/jvm.ts';
import { lua } from './languages/lua.ts';
import { ocaml } from './languages/ocaml.ts';
import { php } from './languages/php.ts';
import { ruby } from './languages/ruby.ts';
import { rust } from './languages/rust.ts';
import { bash, powershell } from './languages/shells.ts';
import { solidity } from './languages/solidity.ts';
import { swift } from './languages/swift.ts';
import { zig } from './languages/zig.ts';

export const DECLARATIONS: readonly Declaration[] = [
  bash,
  c,
  cpp,
  cSharp,
  css,
  dart,
  elixir,
  go,
  haskell,
  java,
  javascript,
  julia,
  kotlin,
  lua,
  objc,
  ocaml,
  php,
  powershell,
  python,
  ruby,
  rust,
  scala,
  solidity,
  swift,
  tsx,
  typescript,
  zig,
];
