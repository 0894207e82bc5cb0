import * as z from 'zod';
import { InputError } from '../../formats/errors.ts';
import type { Finding, NotMeasured } from '../../formats/finding.ts';
import { member, toPointer, type Json } from '../../formats/json.ts';
import { clip, listOf } from '../../formats/words.ts';
import { findQuote, opinionFinding } from '../../judge/opinions/quote.ts';
import { CATALOG_CONCERNS, CATALOG_OPINIONS } from '../../judge/opinions/rules.ts';
import type { CatalogSource } from '../catalog-source.ts';
import { DATA_NOTICE, inBatches, toolLine, type Questioner, type SizedQuestion } from '../questions.ts';
import type { Opinions } from '../review.ts';

const BATCH = { items: 12, size: 24_000 };
/** Of the names of the other tools, which show what else a description could be about. */
const NAMES_LENGTH = 2000;
const TOKENS_A_TOOL = 40;

const Answer = z.object({
  findings: z.array(
    z.object({ tool: z.string(), kind: z.enum(CATALOG_CONCERNS), quote: z.string(), reason: z.string() }),
  ),
});

const SYSTEM = `You review the tools of an MCP server for faults that no linter can see. Report only these kinds:
${CATALOG_CONCERNS.map((kind) => `- ${kind}: ${CATALOG_OPINIONS[kind].summary}`).join('\n')}
Most tools have none of them, and an empty list is a good answer. Do not report style, brevity or what is missing.
"quote" is the text at fault, copied exactly from that tool: a few words of one string, or one member such as "readOnlyHint": true. "reason" is one sentence.
${DATA_NOTICE}`;

interface Entry {
  name: string;
  index: number;
  tool: Json;
  line: string;
  isCut: boolean;
}

export async function reviewCatalog(
  source: CatalogSource,
  wanted: readonly string[] | undefined,
  questioner: Questioner,
): Promise<Opinions> {
  const all = source.catalog.tools.flatMap((tool, index) => {
    const name = member(tool, 'name');
    return typeof name === 'string' ? { name, index, tool } : [];
  });
  const names = all.map(({ name }) => name);
  const unknown = wanted?.filter((name) => !names.includes(name)) ?? [];
  if (unknown.length > 0) throw new InputError(`The catalog has no tool ${listOf(unknown)}.`);
  if (all.length === 0) throw new InputError('The catalog has no tool to review.');
  const entries = all
    .filter(({ name }) => wanted?.includes(name) ?? true)
    .map((entry) => ({ ...entry, ...toolLine(entry.tool) }));

  const batches = inBatches(entries, ({ line }) => line.length, BATCH);
  const nameList = JSON.stringify(clip(names.join(', '), NAMES_LENGTH));
  const questions = batches.map((batch) => questionOf(batch, nameList));
  questioner.estimate(questions);
  const answers = await questioner.askAll(questions, 'Reviewing the catalog');

  const found = new Map<string, Finding>();
  const gaps: NotMeasured[] = [];
  let [reviewed, dropped] = [0, 0];
  for (const [at, answer] of answers.entries()) {
    const batch = batches[at]!;
    if (answer.failure) {
      for (const { name } of batch)
        gaps.push({ tool: name, reason: answer.failure, message: 'Not reviewed.' });
      continue;
    }
    reviewed += batch.length;
    for (const { name } of batch.filter(({ isCut }) => isCut))
      gaps.push({
        tool: name,
        reason: 'too-long',
        message: 'Only its start was reviewed, as it is very long.',
      });
    for (const opinion of answer.value.findings) {
      const pointer = pointerOf(opinion, batch);
      const finding = opinionFinding(CATALOG_OPINIONS[opinion.kind], questioner.id, opinion);
      if (pointer === undefined) dropped++;
      else
        found.set(`${finding.rule} ${pointer} ${opinion.quote}`, { ...finding, tool: opinion.tool, pointer });
    }
  }
  const findings = await source.place([...found.values()]);
  return { subject: 'catalog', total: entries.length, reviewed, findings, dropped, not_measured: gaps };
}

function questionOf(batch: readonly Entry[], nameList: string): SizedQuestion<z.infer<typeof Answer>> {
  return {
    system: SYSTEM,
    request: `The server's tools are ${nameList}. Review these, one a line:
${batch.map(({ line }) => line).join('\n')}

Answer in this form, or with {"findings": []}:
{"findings": [{"tool": "its name", "kind": "one of the kinds", "quote": "its exact words", "reason": "Why."}]}`,
    shape: Answer,
    answerTokens: TOKENS_A_TOOL * batch.length,
  };
}

/** Only in the tool that the opinion names. */
function pointerOf(
  { tool, quote }: { tool: string; quote: string },
  batch: readonly Entry[],
): string | undefined {
  for (const entry of batch.filter(({ name }) => name === tool)) {
    const path = findQuote(entry.tool, quote);
    if (path) return toPointer(['tools', entry.index, ...path]);
  }
  return undefined;
}
