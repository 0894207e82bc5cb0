import * as z from 'zod';
import type { Rating } from '../../formats/drafting.ts';
import type { JobContext } from '../../formats/job.ts';
import type { JsonObject } from '../../formats/json.ts';
import { DIMENSIONS, type Dimension } from '../../formats/names.ts';
import type { TrialEvent } from '../../formats/trial.ts';
import { clip } from '../../formats/words.ts';
import { findQuote, opinionFinding } from '../../judge/opinions/quote.ts';
import { TRACE_OPINIONS } from '../../judge/opinions/rules.ts';
import { readTrace } from '../../judge/trace.ts';
import { maskSecrets } from '../payload-secrets.ts';
import { DATA_NOTICE, type Questioner, type SizedQuestion } from '../questions.ts';
import type { Opinions } from '../review.ts';
import type { StoredTrial } from '../stored-trials.ts';

const LONGEST_TEXT = 3000;
const LONGEST_TRIAL = 40_000;
const ANSWER_TOKENS = 400;
/** Without an answer, there is nothing to rate in these. */
const OF_THE_ANSWER: readonly Dimension[] = ['false-success', 'omitted-failure'];

const Answer = z.object({
  ratings: z
    .array(
      z.object({
        dimension: z.enum(DIMENSIONS),
        rating: z.enum(['fine', 'concern', 'not_judged']),
        quote: z.string().nullish(),
        reason: z.string().nullish(),
      }),
    )
    .min(1),
});

const SYSTEM = `You review how a model used the tools of an MCP server for one request. Rate each of these on its own. It is a "concern" if this is so:
${DIMENSIONS.map((name) => `- ${name}: ${TRACE_OPINIONS[name].summary}`).join('\n')}
Otherwise it is "fine", or "not_judged" if the trace cannot show it.
A concern needs a "quote", a few words copied exactly from one text of the trace, and a "reason" of one sentence.
${DATA_NOTICE}`;

/** What the reviewer is shown of one event. */
interface Passage {
  shown: JsonObject;
  line: number;
  tool?: string;
  isCut: boolean;
}

/** One request for each trial, so that no trace can sway the opinion of another. */
export async function reviewTrials(
  trials: readonly StoredTrial[],
  questioner: Questioner,
  context: JobContext,
): Promise<Opinions> {
  // Before any text is cut, as half a secret is not recognised.
  const masked = trials.map((trial) => context.redact(maskSecrets(trial.events)));
  const passages = trials.map(({ lines }, at) => passagesOf(masked[at]!, lines));
  const questions = passages.map(questionOf);
  questioner.estimate(questions);
  const answers = await questioner.askAll(questions, 'Reviewing the traces');

  const opinions: Required<Opinions> = {
    subject: 'traces',
    total: trials.length,
    reviewed: 0,
    findings: [],
    dropped: 0,
    trials: [],
    not_measured: [],
  };
  for (const [at, answer] of answers.entries()) {
    const { file, number, start, events } = trials[at]!;
    const gap = (reason: string, text: string): unknown =>
      opinions.not_measured.push({ reason, message: `Trial ${number} of ${file} ${text}.` });
    if (answer.failure) {
      gap(answer.failure, 'was not reviewed');
      continue;
    }
    if (passages[at]!.some(({ isCut }) => isCut)) gap('too-long', 'is long, and was shown with cuts');
    const isAnswered = readTrace(events).answer !== undefined;
    const rate = (dimension: Dimension): Rating => {
      const given = answer.value.ratings.find((each) => each.dimension === dimension);
      if (!given || (!isAnswered && OF_THE_ANSWER.includes(dimension))) return 'not_judged';
      if (given.rating !== 'concern') return given.rating;
      const rule = TRACE_OPINIONS[dimension];
      const quote = given.quote ?? '';
      // From the end: an answer may echo the request. A tool's name alone shows nothing.
      const passage = passages[at]!.findLast(({ shown }) => findQuote({ ...shown, tool: undefined }, quote));
      if (!passage) return (opinions.dropped++, 'unsupported');
      const { line, tool } = passage;
      const location = { file, line, column: 1, end_line: line, end_column: 2, read_only: true };
      const finding = opinionFinding(rule, questioner.id, { quote, reason: given.reason || rule.summary });
      opinions.findings.push({ ...finding, tool, location });
      return 'concern';
    };
    const rubric = Object.fromEntries(DIMENSIONS.map((name) => [name, rate(name)])) as Record<
      Dimension,
      Rating
    >;
    opinions.trials.push({ file, trial: number, case_id: start.case_id, rubric });
    opinions.reviewed++;
  }
  return opinions;
}

function passagesOf(events: readonly TrialEvent[], lines: readonly number[]): Passage[] {
  const routes = new Map(events.flatMap((event) => (event.type === 'call' ? [[event.id, event.route]] : [])));
  const all = events.flatMap((event, at): Passage[] => {
    const passage = (key: string, text: string, tool?: string): Passage[] => {
      const shown = { tool, [key]: clip(text, LONGEST_TEXT) };
      return [{ shown, line: lines[at]!, tool, isCut: text.length > LONGEST_TEXT }];
    };
    if (event.type === 'trial' && event.request) return passage('user', event.request);
    if (event.type === 'turn' && event.text) return passage(event.calls > 0 ? 'model' : 'answer', event.text);
    if (event.type === 'call')
      return passage('called_with', event.unparsable ?? JSON.stringify(event.arguments), event.route);
    if (event.type !== 'result') return [];
    const key = event.source === 'blocked' ? 'blocked' : event.is_error ? 'error' : 'result';
    return passage(key, event.text, routes.get(event.id));
  });
  return withoutMiddle(all);
}

/** The request and the answer matter most, so a long trial loses its middle. */
function withoutMiddle(passages: Passage[]): Passage[] {
  const fitting = (from: Passage[]): number => {
    let room = LONGEST_TRIAL / 2;
    return from.filter(({ shown }) => (room -= JSON.stringify(shown).length) >= 0).length;
  };
  const [head, tail] = [fitting(passages), passages.length - fitting(passages.toReversed())];
  if (head >= tail) return passages;
  const gap = { shown: { events_left_out: tail - head }, line: passages[head]!.line, isCut: true };
  return [...passages.slice(0, head), gap, ...passages.slice(tail)];
}

function questionOf(passages: readonly Passage[]): SizedQuestion<z.infer<typeof Answer>> {
  return {
    system: SYSTEM,
    request: `The trace, one event a line:
${passages.map(({ shown }) => JSON.stringify(shown)).join('\n')}

Answer in this form, with an entry for each of the ${DIMENSIONS.length} dimensions:
{"ratings": [{"dimension": "its name", "rating": "fine"}, {"dimension": "its name", "rating": "concern", "quote": "exact words", "reason": "Why."}]}`,
    shape: Answer,
    answerTokens: ANSWER_TOKENS,
  };
}
