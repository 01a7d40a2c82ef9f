import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

class HttpReply {
  constructor(status, body, headers) {
    Object.assign(this, { status, body, headers });
  }
}

/** What a script returns to answer with a bare HTTP response, such as a 429. */
export const httpReply = (status, body = '', headers = {}) => new HttpReply(status, body, headers);

/**
 * A model on the loopback interface, in this process, until the test `t` ends. `script(prompt)` gives its answer:
 * text as it is, any other value as JSON, or a promise of either.
 *
 *   const worker = await scriptedWorker(t, (prompt) => ({ findings: [] }));
 *   await repo.troth('review', ...worker.flags);
 *   assert.match(worker.prompts[0], /…/);
 */
export async function scriptedWorker(t, script) {
  const prompts = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    requests.push({ url: request.url, headers: request.headers, body });
    prompts.push(body.messages[0].content);
    const answer = await script(body.messages[0].content);
    if (answer instanceof HttpReply) return response.writeHead(answer.status, answer.headers).end(answer.body);
    const content = typeof answer === 'string' ? answer : JSON.stringify(answer);
    const choices = [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content } }];
    response.end(JSON.stringify({ choices, usage: { total_tokens: 10 } }));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  t.after(close);
  const endpoint = `http://127.0.0.1:${server.address().port}/v1`;
  /** Names the worker but gives no consent. */
  const choice = ['--endpoint', endpoint, '--model', 'scripted'];
  return { endpoint, choice, flags: [...choice, '--yes'], prompts, requests, close };
}
