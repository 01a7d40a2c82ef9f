import type { IncomingMessage } from 'node:http';
import { errorCode, errorMessage, TrothError } from '../base/errors.ts';
import { oneLine } from '../base/output/words.ts';
import { parseJson } from '../base/text.ts';
import { secondsToWait } from './retry-after.ts';
import { failure, type Reply, type Trouble, type Worker } from './worker.ts';

const MAX_RESPONSE_BYTES = 16 * 2 ** 20;
const MAX_COMPLAINT_LENGTH = 300;
/** Twice what tokenizers reach on code or prose, white space left out. */
const MAX_CHARACTERS_PER_TOKEN = 8;
/** No context window is smaller, so a lower count means something else, such as a cached prompt. */
const MIN_WINDOW_TOKENS = 2000;

interface Completion {
  readonly choices?: readonly { readonly finish_reason?: string; readonly message?: { readonly content?: unknown } }[];
  readonly usage?: { readonly total_tokens?: number; readonly prompt_tokens?: number };
  readonly error?: { readonly message?: string };
}

/** Takes a server's address, its base URL or the whole URL. */
function completionsUrl(endpoint: string): URL {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new TrothError('the endpoint must be a URL such as http://localhost:11434/v1');
  const base = url.pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1';
  url.pathname = `${base}/chat/completions`;
  return url;
}

/** Not `fetch`, which on Node gives up after five minutes: a model on a laptop can take longer. */
async function post(url: URL, key: string | undefined, body: string, signal: AbortSignal) {
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers, signal }, resolve).on('error', reject).end(body);
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_RESPONSE_BYTES) throw new Error('the response is larger than 16 MB');
    chunks.push(chunk);
  }
  const text = Buffer.concat(chunks).toString();
  return { status: response.statusCode ?? 0, retryAfter: response.headers['retry-after'], text };
}

function troubleOf(status: number): Trouble {
  if (status === 429 || status === 503) return 'busy';
  if (status === 408 || status === 409 || status >= 500) return 'passing';
  return [400, 413, 422].includes(status) ? 'refused' : 'broken';
}

/** Some servers send a list of chunks, in which the model's reasoning is a chunk of another type. */
function textOf(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  const texts = content
    .map((chunk) => (/^(output_)?text$/.test(chunk?.type ?? 'text') ? (chunk?.text ?? chunk) : undefined))
    .filter((text) => typeof text === 'string');
  return texts.length > 0 ? texts.join('') : undefined;
}

function completionReply(completion: Completion | undefined, prompt: string): Reply {
  const choice = completion?.choices?.[0];
  const tokens = completion?.usage?.total_tokens;
  if (choice?.finish_reason === 'length')
    return { ...failure('refused', "the answer was cut off at the model's length limit"), tokens };
  const read = completion?.usage?.prompt_tokens ?? 0;
  if (read >= MIN_WINDOW_TOKENS && prompt.replace(/\s+|([^\w\s])\1+/g, '$1').length > read * MAX_CHARACTERS_PER_TOKEN)
    return {
      ...failure(
        'refused',
        `the server read only ${read} tokens of the prompt; give the model a larger context window`,
      ),
      tokens,
    };
  const text = textOf(choice?.message?.content);
  return typeof text === 'string' ? { ok: true, text, tokens } : failure('passing', 'the endpoint sent no message');
}

/** A server that speaks OpenAI's chat completions. Only `model` and `messages` are sent, which every such server takes. */
export function endpointWorker(endpoint: string, model: string, key: string | undefined): Worker {
  const url = completionsUrl(endpoint);
  return {
    name: `${model} at ${url.origin}`,
    identity: JSON.stringify([url.href, model]),
    async call(content, timeoutSeconds) {
      const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
      const body = JSON.stringify({ model, messages: [{ role: 'user', content }] });
      try {
        const { status, retryAfter, text } = await post(url, key, body, signal);
        const completion = parseJson(text) as Completion | undefined;
        if (status === 200) return completionReply(completion, content);
        const said = String(completion?.error?.message ?? text);
        const complaint = oneLine(key ? said.replaceAll(key, '[key]') : said).slice(0, MAX_COMPLAINT_LENGTH);
        const reason = `the endpoint answered ${status}${complaint && `: ${complaint}`}`;
        return { ...failure(troubleOf(status), reason), retryAfterSeconds: secondsToWait(retryAfter) };
      } catch (error) {
        if (signal.aborted) return failure('passing', `no answer within ${timeoutSeconds} s`);
        const code = errorCode(error);
        const trouble = code === 'ECONNREFUSED' || code === 'ENOTFOUND' ? 'broken' : 'passing';
        return failure(trouble, `no answer from ${url.origin}: ${errorMessage(error) || code}`);
      }
    },
  };
}
