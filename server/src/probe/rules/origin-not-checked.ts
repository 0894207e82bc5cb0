import type { RequestRule } from '../battery/request-rule.ts';
import { SPEC } from '../citations.ts';

export const originNotChecked: RequestRule = {
  id: 'origin-not-checked',
  code: 'AX7022',
  group: 'protocol',
  severity: 'warning',
  summary: 'A server on this machine serves a request whose `Origin` is another site.',
  rationale:
    "Any web page that the user opens can then call the server's tools, by DNS rebinding. The specification demands the check; it is a warning because the official SDKs leave it off by default. It is tried only on loopback.",
  citations: [SPEC.transports],
  remedy: 'Answer with HTTP 403 when an Origin header is present and is not one of your own.',
  *requests({ onLoopback }) {
    if (!onLoopback) return;
    yield {
      what: 'a request from a foreign Origin',
      method: 'tools/list',
      headers: { origin: 'http://another-site.invalid' },
      judge: (reply) =>
        reply.kind === 'result'
          ? {
              message:
                'The server does not validate the Origin header: it served a request from another site, so any web page can call its tools by DNS rebinding.',
            }
          : undefined,
    };
  },
};
