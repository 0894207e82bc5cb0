import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

const PATH = '/callback';

/** The loopback page that the authorization server sends the browser back to. */
export class OAuthCallback {
  readonly state = randomUUID();
  private readonly arrivals = new EventEmitter();
  private received?: URLSearchParams;
  private readonly server = createServer((request, response) => {
    const [path, query] = (request.url ?? '').split(/\?(.*)/s);
    const answer = new URLSearchParams(query);
    // Any other page can make the browser come here, but does not know the state.
    const isOurs = path === PATH && answer.get('state') === this.state;
    const text = answer.has('code')
      ? 'MCP Assay has what it needs. You can close this page.'
      : 'The sign-in was refused.';
    response
      .writeHead(isOurs ? 200 : 404, { 'content-type': 'text/plain; charset=utf-8' })
      .end(isOurs ? text : 'Not found.');
    if (isOurs) this.arrivals.emit('answer', (this.received ??= answer));
  });

  static async listen(port: number): Promise<OAuthCallback> {
    const callback = new OAuthCallback();
    await once(callback.server.listen(port, '127.0.0.1'), 'listening');
    return callback;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}${PATH}`;
  }

  async answer(signal: AbortSignal): Promise<URLSearchParams> {
    return this.received ?? ((await once(this.arrivals, 'answer', { signal })) as [URLSearchParams])[0];
  }

  close(): void {
    this.server.close();
    this.server.closeIdleConnections();
  }
}
