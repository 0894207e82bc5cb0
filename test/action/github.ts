import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';

export const TOKEN = 'ghs_standIn0123456789';
export const REPOSITORY = 'acme/orchard';
export const BOT = { login: 'github-actions[bot]', type: 'Bot' };

/** A loopback stand-in for the part of GitHub's API that the action uses. */
export async function standIn({ comments = [], readOnly = false, sarifErrors, user } = {}) {
  const state = { comments, uploads: [] };
  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, state.url);
    const route = `${request.method} ${pathname.replace(`/repos/${REPOSITORY}`, '')}`;
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: 'Bad credentials' }];
    if (route === 'GET /user' && user) return [200, user];
    if (route === 'GET /user' || (readOnly && request.method !== 'GET'))
      return [403, { message: 'Resource not accessible by integration' }];
    const sent = request.method === 'GET' ? undefined : await json(request);
    if (route === 'GET /issues/7/comments') {
      const size = Math.min(100, searchParams.get('per_page') ?? 30);
      const start = size * ((searchParams.get('page') ?? 1) - 1);
      return [200, comments.slice(start, start + size)];
    }
    if (route === 'POST /issues/7/comments') {
      comments.push({ id: comments.length + 1, user: user ?? BOT, body: sent.body });
      return [201, comments.at(-1)];
    }
    const edited = comments.find(({ id }) => route === `PATCH /issues/comments/${id}`);
    if (edited) return [200, Object.assign(edited, { body: sent.body })];
    if (route === 'POST /code-scanning/sarifs') {
      state.uploads.push({ ...sent, sarif: JSON.parse(gunzipSync(Buffer.from(sent.sarif, 'base64'))) });
      return [202, { id: 'upload' }];
    }
    if (route === 'GET /code-scanning/sarifs/upload')
      return [200, { processing_status: sarifErrors ? 'failed' : 'complete', errors: sarifErrors }];
    return [404, { message: 'Not Found' }];
  }
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  state.url = `http://127.0.0.1:${server.address().port}`;
  return state;
}
