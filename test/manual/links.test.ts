import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import GithubSlugger from 'github-slugger';
import { CHECKOUT } from '../support/repo.ts';

const prose = (path) => readFileSync(path, 'utf8').replace(/^(`{3,}).*\n[\s\S]*?^\1$/gm, '');

function anchorsOf(path) {
  const slugger = new GithubSlugger();
  return [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slugger.slug(heading));
}

test('every link of the manual leads to a page and a heading', () => {
  const pages = ['README.md', 'CHANGELOG.md', ...readdirSync(join(CHECKOUT, 'docs')).map((name) => `docs/${name}`)];
  const broken = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) => {
      const from = join(CHECKOUT, page);
      const links = prose(from)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
      return [...links].flatMap(([link, file, anchor]) => {
        const to = file ? join(dirname(from), file) : from;
        return existsSync(to) && (!anchor || anchorsOf(to).includes(anchor)) ? [] : `${page} ${link}`;
      });
    });
  assert.deepEqual(broken, []);
});
