import { capitalised } from '../../../formats/words.ts';
import type { Rule } from '../../rule.ts';
import { toolTaking } from '../../schema/examples.ts';
import { at } from '../../schema/fixes.ts';
import { isRemote, resolveRef } from '../../schema/refs.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

const address = 'https://example.com/label.json';

export const remoteRef: Rule = {
  id: 'remote-ref',
  code: 'AX1008',
  group: 'valid',
  severity: 'warning',
  summary: 'A `$ref` points to another document.',
  rationale:
    'Models never follow a reference, and revision 2026-07-28 forbids clients to fetch one by default. What it points to is lost. An address that an `$id` inside the same schema declares is left alone.',
  citations: [],
  remedy: 'Copy the other schema under "$defs" and refer to it there.',
  examples: {
    bad: [toolTaking({ label: { $ref: address } }), toolTaking({ label: { $ref: './common.json#/Label' } })],
    good: [toolTaking({ label: { $ref: address } }, { $defs: { Label: { $id: address, type: 'string' } } })],
  },
  watches: (keyword) => keyword === '$ref',
  checkKeyword(keyword, node, { report }) {
    const { $ref } = node.schema;
    if (typeof $ref !== 'string' || $ref.startsWith('#') || !isRemote($ref)) return;
    if (resolveRef(node.root.schema, $ref, node) !== undefined) return;
    report({
      path: at(node, keyword),
      message: `${capitalised(subjectOf(node))} refers to ${shown($ref)}, another document. Clients do not fetch it, so the model cannot see what it takes.`,
    });
  },
};
