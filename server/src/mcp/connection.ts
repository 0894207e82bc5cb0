import type { ServerSummary } from '../formats/finding.ts';
import { isObject, member, type Json, type JsonObject } from '../formats/json.ts';
import type { Reply } from './frame.ts';
import { modernMeta, type Handshake } from './handshake.ts';
import { parameterHeaders } from './parameter-headers.ts';
import type { OpenRequest, RequestOptions, Session } from './session.ts';

const MAX_INPUT_ROUNDS = 12;

/** A session after its handshake: requests go out as the agreed revision wants them. */
export class Connection {
  constructor(
    readonly session: Session,
    readonly handshake: Handshake,
    private readonly clientCapabilities: JsonObject,
  ) {}

  get summary(): ServerSummary {
    const { name, version } = this.handshake.serverInfo;
    return {
      name: typeof name === 'string' && name !== '' ? name : 'unnamed',
      version: typeof version === 'string' ? version : undefined,
      protocol: this.handshake.revision,
      transport: this.session.channel.transport,
    };
  }

  declares(capability: string): boolean {
    return Boolean(member(this.handshake.capabilities, capability));
  }

  /** Members of `params._meta` win over ours. Asks for progress where `maxTotalMs` makes use of it. */
  open(method: string, params?: JsonObject, options: RequestOptions = {}): OpenRequest {
    const meta = {
      ...(this.handshake.modern && modernMeta(this.clientCapabilities)),
      ...(options.maxTotalMs !== undefined && { progressToken: this.session.nextId }),
      ...(isObject(params?._meta) && params._meta),
    };
    return this.session.open(
      method,
      Object.keys(meta).length > 0 ? { ...params, _meta: meta } : params,
      options,
    );
  }

  /** A modern server asks for input by a result; it is answered and the request is sent again. */
  async request(method: string, params?: JsonObject, options?: RequestOptions): Promise<Reply> {
    let reply = await this.open(method, params, options).reply;
    for (let round = 0; round < MAX_INPUT_ROUNDS && this.handshake.modern; round++) {
      if (reply.kind !== 'result' || member(reply.result, 'resultType') !== 'input_required') break;
      const inputResponses = await this.answerAll(member(reply.result, 'inputRequests'), options?.signal);
      if (!inputResponses) break;
      const requestState = member(reply.result, 'requestState');
      reply = await this.open(method, { ...params, inputResponses, requestState }, options).reply;
    }
    return reply;
  }

  /** `tool` is its entry in the catalog, whose schema may mirror arguments into HTTP headers. */
  callTool(tool: JsonObject, args: Json | undefined, options?: RequestOptions): Promise<Reply> {
    const headers = this.handshake.modern ? parameterHeaders(tool.inputSchema, args) : {};
    return this.request('tools/call', { name: tool.name, arguments: args }, { headers, ...options });
  }

  /** Tells the server as its revision and transport want it, and keeps listening where that is possible. */
  async cancel(request: Pick<OpenRequest, 'id' | 'abandon'>, reason: string): Promise<void> {
    if (this.handshake.modern && this.session.channel.transport === 'http') request.abandon();
    else await this.session.notify('notifications/cancelled', { requestId: request.id, reason });
  }

  /** Undefined if one of them has no answer to give, or the request is given up meanwhile. */
  private async answerAll(requests: Json | undefined, signal?: AbortSignal): Promise<JsonObject | undefined> {
    const responses: [string, Json][] = [];
    for (const [key, request] of Object.entries(isObject(requests) ? requests : {})) {
      const answer = await this.session.answer(
        String(member(request, 'method')),
        member(request, 'params'),
        signal,
      );
      if (signal?.aborted || !('result' in answer)) return undefined;
      responses.push([key, answer.result]);
    }
    return Object.fromEntries(responses);
  }
}
