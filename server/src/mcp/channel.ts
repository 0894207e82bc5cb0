import type { ServerSummary } from '../formats/finding.ts';
import type { JsonObject } from '../formats/json.ts';
import { MAX_BYTES } from '../formats/limits.ts';
import type { Child } from './child.ts';

type Transport = ServerSummary['transport'];

/** Why no reply will come. */
export interface Loss {
  /**
   * `closed`: the process or connection has gone. `http`: the HTTP reply held no answer.
   * `unreachable`: there never was a process or connection. `too-large`: a frame was past the limit.
   */
  cause: 'timeout' | 'cancelled' | 'closed' | 'http' | 'unreachable' | 'unauthorized' | 'too-large';
  /** Completes the sentence "The server …". */
  message: string;
}

/** The HTTP reply that a text came in. */
export interface HttpReply {
  status: number;
  contentType: string;
  /** The message that was posted, if it was a POST. */
  posted?: JsonObject;
}

export interface ChannelListener {
  text(text: string, http?: HttpReply): void;
  stderr(lines: string[]): void;
  http(method: string, url: string, reply: HttpReply): void;
  /** This message can get no reply any more, if it has none yet. */
  unanswered(message: JsonObject, loss: Loss): void;
  closed(loss: Loss): void;
}

export interface SendOptions {
  /** Over HTTP: ends the request's stream. */
  signal?: AbortSignal;
  /** Over HTTP: these replace any others of the same name. */
  headers?: Record<string, string>;
}

/** Carries texts to and from a server, and judges none of them. */
export interface Channel {
  readonly transport: Transport;
  /** The server's process, on stdio. */
  readonly child?: Child;
  /** Never rejects: failures go to the listener. Yields the HTTP status, if there was one. */
  send(message: JsonObject, text: string, options?: SendOptions): Promise<number | undefined>;
  /** The server has issued a session id. */
  hasSession?(): boolean;
  /** Output that no line break has ended yet. */
  unfinished?(): string;
  /** Some of the output was not UTF-8. */
  sawBadBytes?(): boolean;
  /** True while the user signs in, which is not the server's time. */
  waitsForUser?(): boolean;
  setProtocol?(revision: string): void;
  close(): Promise<void>;
}

export const FRAME_TOO_LARGE: Loss = {
  cause: 'too-large',
  message: `sent a frame over the limit of ${MAX_BYTES / 1024 / 1024} MB`,
};
