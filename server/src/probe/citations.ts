import type { Citation } from '../formats/rule.ts';

const page = (title: string, revision: string, path: string): Citation => ({
  title: `MCP ${revision}: ${title}`,
  url: `https://modelcontextprotocol.io/specification/${revision}/${path}`,
});

export const SPEC = {
  messages: page('Messages', '2025-11-25', 'basic/index'),
  lifecycle: page('Lifecycle', '2025-11-25', 'basic/lifecycle'),
  transports: page('Transports', '2025-11-25', 'basic/transports'),
  ping: page('Ping', '2025-11-25', 'basic/utilities/ping'),
  tools: page('Tools', '2025-11-25', 'server/tools'),
  modernMessages: page('Messages', '2026-07-28', 'basic/index'),
  modernStdio: page('stdio', '2026-07-28', 'basic/transports/stdio'),
  modernHttp: page('Streamable HTTP', '2026-07-28', 'basic/transports/streamable-http'),
  modernTools: page('Tools', '2026-07-28', 'server/tools'),
  caching: page('Caching', '2026-07-28', 'server/utilities/caching'),
  pagination: page('Pagination', '2026-07-28', 'server/utilities/pagination'),
};
