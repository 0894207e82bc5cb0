import { valueAt, type JsonObject } from '../../formats/json.ts';
import type { RequestProbe, RequestRule } from '../battery/request-rule.ts';
import { SPEC } from '../citations.ts';
import { METHOD_NOT_FOUND } from '../error-codes.ts';
import { answerOf } from '../finding.ts';

export const capabilityWithoutMethod: RequestRule = {
  id: 'capability-without-method',
  code: 'AX7018',
  group: 'protocol',
  severity: 'warning',
  summary: 'The server declares a capability but lacks one of its methods.',
  rationale:
    'Hosts call `logging/setLevel`, `resources/read` and the like as soon as they are declared, and some drop a server that fails them. Any answer but "method not found" passes. A missing list is named by `broken-listing`.',
  citations: [SPEC.lifecycle],
  remedy: 'Answer the method, or stop declaring the capability.',
  *requests({ connection, catalog, mayCall }) {
    const { modern, capabilities } = connection.handshake;
    if (!modern && connection.declares('logging'))
      yield probe('logging', 'logging/setLevel', { level: 'info' });
    if (!mayCall) return;
    // A made-up name shows whether the method is there, and runs nothing.
    const name = 'mcp-assay-no-such-entry';
    const uri = `mcp-assay://${name}.invalid`;
    if (catalog.resources?.length) yield probe('resources', 'resources/read', { uri });
    if (catalog.prompts?.length) yield probe('prompts', 'prompts/get', { name });
    if (!modern && valueAt(capabilities, ['resources', 'subscribe'])) {
      yield probe('resources.subscribe', 'resources/subscribe', { uri });
    }
    if (connection.declares('completions')) {
      yield probe('completions', 'completion/complete', {
        ref: { type: 'ref/prompt', name },
        argument: { name, value: '' },
      });
    }
  },
};

function probe(capability: string, method: string, params: JsonObject): RequestProbe {
  return {
    what: method,
    method,
    params,
    judge(reply) {
      // Some servers use the code for the entry that we made up.
      const isMissing =
        reply.kind === 'error' &&
        reply.code === METHOD_NOT_FOUND &&
        !/no-such-entry|(?:resource|prompt) not found|unknown (?:resource|prompt)/i.test(reply.message);
      if (!isMissing && !(reply.kind === 'lost' && reply.cause !== 'http')) return undefined;
      return {
        message: `The server declares the "${capability}" capability, but asked for ${method} it ${answerOf(reply)}.`,
      };
    },
  };
}
