import type { JsonObject } from '../../formats/json.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import type { Connection } from '../../mcp/connection.ts';
import type { Reply } from '../../mcp/frame.ts';
import type { ListedCatalog } from '../../mcp/listing.ts';
import type { FindingDetails } from '../finding.ts';

export interface ProbedServer extends ListedCatalog {
  connection: Connection;
  /** False for an outside server that the user has not confirmed. */
  mayCall: boolean;
  /** It is reached by a URL on this machine. */
  onLoopback: boolean;
}

export interface RequestProbe {
  /** A noun phrase, for when the server crashes on it. */
  what: string;
  method: string;
  params?: JsonObject;
  headers?: Record<string, string>;
  /** A lost reply means that the server, still alive, gave none. */
  judge(reply: Reply): FindingDetails | undefined;
}

/** A rule that sends requests of its own and judges each reply. */
export interface RequestRule extends RuleInfo {
  requests(server: ProbedServer): Iterable<RequestProbe>;
}
