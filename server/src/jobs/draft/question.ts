import * as z from 'zod';
import type { JsonObject } from '../../formats/json.ts';
import { JsonRecord } from '../../formats/matcher.ts';
import { DATA_NOTICE, toolLine, type SizedQuestion } from '../questions.ts';
import type { Order } from './plan.ts';

const TOKENS_A_CASE = 60;

export const Written = z.object({
  number: z.coerce.number<number>(),
  request: z.string(),
  arguments: JsonRecord.nullish(),
});
export type Written = z.infer<typeof Written>;
const Answer = z.object({ cases: z.array(Written).min(1) });

/** An order, and what was wrong with the first attempt at it. */
export interface Task extends Order {
  refused?: { request: string; because: string };
}

/** What is known of the data behind the server. */
export interface Background {
  facts?: JsonObject;
  earlier_requests?: string[];
}

const SYSTEM = `You write requests that test whether an AI assistant can use the tools of an MCP server.
Write each as a real user would, who has never seen the tools: in everyday words, with no tool's or parameter's name, and without copying a description. Each must differ from the others in more than a name or number.
Unless its task says otherwise, a request holds every value that the call needs. Take values from the background where it has any, and else make up likely ones.
"arguments" are those of the right call to the task's tool.
${DATA_NOTICE}`;

function briefOf({ kind, rival, wantsQuestion }: Order): string {
  if (rival)
    return `A request that sounds like one for ${JSON.stringify(rival.name)}, and that only this tool fulfils.`;
  if (wantsQuestion)
    return 'A request for this change that leaves out what to apply it to, so that the assistant must ask. No arguments.';
  if (kind === 'vague')
    return 'An indirect request, which states a goal or a worry and not the action. Only this tool helps.';
  return 'A plain, direct request.';
}

export function questionOf(
  tasks: readonly Task[],
  background: Background,
): SizedQuestion<z.infer<typeof Answer>> {
  const shown = new Set(tasks.flatMap(({ subject, rival }) => (rival ? [subject, rival] : [subject])));
  const lines = tasks.map((task, at) =>
    JSON.stringify({
      number: at + 1,
      tool: task.subject.name,
      write: briefOf(task),
      refused_before: task.refused,
    }),
  );
  return {
    system: SYSTEM,
    request: `Tools:
${[...shown].map(({ entry }) => toolLine(entry).line).join('\n')}

Background:
${JSON.stringify(background)}

Tasks:
${lines.join('\n')}

Answer in this form, with an entry for each task:
{"cases": [{"number": 1, "request": "What the user says", "arguments": {}}]}`,
    shape: Answer,
    answerTokens: TOKENS_A_CASE * tasks.length,
  };
}
