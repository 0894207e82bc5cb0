import manifest from '../../../package.json' with { type: 'json' };
import { isObject, member, valueAt, type Json, type JsonObject } from '../formats/json.ts';
import { MODERN_REVISION } from '../formats/names.ts';
import type { Reply } from './frame.ts';
import type { OpenRequest, Session } from './session.ts';

const CLIENT_INFO = { name: manifest.name, version: manifest.version };

/** What the two sides agreed on. */
export interface Handshake {
  /** As the server named it, which may be no real revision. */
  revision: string;
  /** The stateless era, which has no `initialize`. */
  modern: boolean;
  capabilities: JsonObject;
  serverInfo: JsonObject;
  instructions?: string;
  /** To `server/discover` or `initialize`. */
  reply: Reply & { kind: 'result' };
}

/** What every request of the modern era carries in `_meta`. */
export function modernMeta(capabilities: JsonObject, revision: string = MODERN_REVISION): JsonObject {
  return {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientCapabilities': capabilities,
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  };
}

export function sendDiscover(session: Session, capabilities: JsonObject, timeoutMs: number): OpenRequest {
  return session.open('server/discover', { _meta: modernMeta(capabilities) }, { timeoutMs });
}

export function sendInitialize(
  session: Session,
  revision: string,
  capabilities: JsonObject,
  timeoutMs: number,
): OpenRequest {
  return session.open(
    'initialize',
    { protocolVersion: revision, capabilities, clientInfo: CLIENT_INFO },
    { timeoutMs },
  );
}

/** Some older servers answer any method with an empty result, which is no offer. */
export function modernHandshake(reply: Reply): Handshake | undefined {
  if (reply.kind !== 'result') return undefined;
  const offered = member(reply.result, 'supportedVersions');
  if (!Array.isArray(offered) || !offered.includes(MODERN_REVISION)) return undefined;
  const serverInfo = valueAt(reply.result, ['_meta', 'io.modelcontextprotocol/serverInfo']);
  return { ...common(reply, serverInfo), revision: MODERN_REVISION, modern: true };
}

export function legacyHandshake(reply: Reply, asked: string): Handshake | undefined {
  if (reply.kind !== 'result') return undefined;
  const agreed = member(reply.result, 'protocolVersion');
  const revision = typeof agreed === 'string' ? agreed : asked;
  return { ...common(reply, member(reply.result, 'serverInfo')), revision, modern: false };
}

function common(
  reply: Handshake['reply'],
  serverInfo: Json | undefined,
): Omit<Handshake, 'revision' | 'modern'> {
  const capabilities = member(reply.result, 'capabilities');
  const instructions = member(reply.result, 'instructions');
  return {
    reply,
    capabilities: isObject(capabilities) ? capabilities : {},
    serverInfo: isObject(serverInfo) ? serverInfo : {},
    instructions: typeof instructions === 'string' ? instructions : undefined,
  };
}
