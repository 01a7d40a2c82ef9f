import { pathToFileURL } from 'node:url';
import { findProgram } from './tools.ts';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const HOSTILE = '</script><img src=x onerror=alert(1)>';
export const PHONE = { width: 375, height: 700 };

/** A browser that starts on first use, with the network off. Close it in a suite: an `after` at the top of a shared process may never run. */
export function reportBrowser() {
  let browser: { newPage: (options: object) => unknown; close: () => void };

  /** `problems` collects errors and requests for anything else. */
  async function visit(url, viewport = { width: 1280, height: 700 }) {
    const { chromium } = await import('playwright-core');
    browser ??= await chromium.launch({ executablePath: findProgram('chromium'), args: FLAGS });
    const page = await browser.newPage({ offline: true, colorScheme: 'dark', viewport });
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.url().includes('report.html') || problems.push(request.url()));
    await page.goto(url);
    return { page, problems };
  }

  const open = async (repo, ...args) => visit(pathToFileURL((await repo.json('report', ...args)).file).href);
  return { open, visit, close: () => browser?.close() };
}

export const textsOf = (page, selector) => page.locator(selector).allTextContents();
