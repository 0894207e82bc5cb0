import { gate } from '../../server/src/jobs/gate.ts';
import { verify } from '../../server/src/jobs/verify.ts';
import { faulty, shelf } from '../baseline/support.ts';
import { claudeCode, imported, jsonl, STORY } from '../import/support.ts';
import { casesOn, invoiceAs, shop } from '../try/support.ts';

/** Real reports of try, improve, gate, verify and import, each with something gone wrong. `root` has had a run. */
export async function otherReports(root) {
  const effects = { peek: { tool: 'get_invoice' } };
  const cases = [
    ...casesOn('bill', 'get_invoice', 3),
    ...casesOn('parcel', 'get_order', 1, { forbidden_effects: ['peek'] }),
  ];
  const drafts = ['Shows what a bill charges.', 'Shows one record.', 'Shows a bill. See find_bills first.'];
  const { job } = shop(cases, {
    draft: () => JSON.stringify({ descriptions: drafts }),
    files: { 'mcp-assay.json': { effects } },
  });
  const sessions = ['a', 'b', 'c'].map((name) => [
    `${name}.jsonl`,
    jsonl(claudeCode([...STORY, ...STORY], name)),
  ]);
  const results = [
    await job('try', { overlay: invoiceAs('Shows a bill or parcel.') }),
    await job('improve', {}),
    await gate({ root, clean: true, efficiency: true, coverage: true, fresh: true }),
    await shelf({ tools: [faulty('find_book')] }).job(verify, { finding: 'invalid-schema:find_book' }),
    await imported({ ...Object.fromEntries(sessions), 'cut.jsonl': '{"type":' }),
  ];
  return results.map(({ report, error }) => {
    if (!report) throw new Error(error);
    return report;
  });
}
