import { member, type Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { isUri, repeats, RESOURCE, RESOURCE_TEMPLATE, shapeProblems } from '../../schema/entries.ts';
import { shown } from '../../schema/wording.ts';

const LISTS = [
  { list: 'resources', shape: RESOURCE, noun: 'resource', field: 'uri', faultOf: uriFault },
  {
    list: 'resourceTemplates',
    shape: RESOURCE_TEMPLATE,
    noun: 'resource template',
    field: 'uriTemplate',
    faultOf: templateFault,
  },
] as const;

const resources = (...uris: string[]): Json => ({
  tools: [],
  resources: uris.map((uri) => ({ name: 'issue', uri })),
});
const template = (uriTemplate: string): Json => ({
  tools: [],
  resourceTemplates: [{ name: 'issue', uriTemplate }],
});

export const invalidResource: Rule = {
  id: 'invalid-resource',
  code: 'AX1022',
  group: 'valid',
  severity: 'error',
  summary: 'A resource or resource template is not as MCP requires.',
  rationale:
    'A resource needs a `name` and a `uri` with a scheme; a template needs a `name` and a `uriTemplate` by RFC 6570. The optional fields have fixed types. Clients check each list as a whole.\n\nA URI with a space or a placeholder, a variable name that RFC 6570 lacks, and an address that is listed twice are warnings, since many clients let them pass.',
  citations: [],
  remedy: 'Give each resource a name and a URI of its own, such as "tracker://issues/7".',
  examples: {
    bad: [
      resources('issues/7'),
      resources('tracker://issues/{id}'),
      resources('tracker://issues/7', 'tracker://issues/7'),
      template('tracker://issues/{id'),
      template('tracker://issues/{issue id}'),
      { tools: [], resources: [{ name: 'issue', uri: 'tracker://issues/7', size: '120' }] },
    ],
    good: [resources('tracker://issues/7'), template('tracker://{+project}/issues{/id*}{?state,q:20}')],
  },
  checkCatalog({ catalog, report }) {
    for (const { list, shape, noun, field, faultOf } of LISTS) {
      const entries = catalog[list] ?? [];
      entries.forEach((entry, index) => {
        for (const problem of shapeProblems(entry, shape, noun, [list, index])) report(problem);
        const address = member(entry, field);
        const fault = typeof address === 'string' ? faultOf(address) : undefined;
        if (!fault) return;
        const [severity, clause] = fault;
        report({
          path: [list, index, field],
          severity,
          message: `The ${noun} ${shown(address)} ${clause}.`,
          cause: clause,
        });
      });
      for (const { index } of repeats(entries, field)) {
        report({
          path: [list, index, field],
          severity: 'warning',
          message: `The ${noun} ${shown(member(entries[index], field))} is listed twice. Only one of the two can be read.`,
          cause: 'repeat',
        });
      }
    }
  },
};

type Fault = ['error' | 'warning', string];

function uriFault(uri: string): Fault | undefined {
  if (!isUri(uri)) return ['error', 'has no scheme, so it is no URI'];
  if (/\{\w+\}/.test(uri)) return ['warning', 'has a placeholder, which only a resource template may have'];
  return /\s/.test(uri) ? ['warning', 'has white space, which a URI must percent-encode'] : undefined;
}

const VARIABLE = /^[\w%][\w%.]*(?:\*|:[1-9]\d{0,3})?$/;

function templateFault(text: string): Fault | undefined {
  if (/[{}]/.test(text.replace(/\{[^{}]+\}/g, ''))) return ['error', 'has an empty or unmatched brace'];
  const variables = [...text.matchAll(/\{[+#./;?&]?([^{}]*)\}/g)].flatMap(([, list = '']) => list.split(','));
  return variables.every((variable) => VARIABLE.test(variable))
    ? undefined
    : ['warning', 'has a variable name that RFC 6570 does not allow'];
}
