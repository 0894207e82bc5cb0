import { DIMENSIONS } from '../../../server/src/formats/names.ts';
import { linesOf } from '../../drafting/support.ts';
import { CAREFUL_MOVES } from '../../run/example-moves.ts';
import { scriptOf } from '../../run/support.ts';

const play = scriptOf(CAREFUL_MOVES);

const PLAIN = {
  search_issues: ['Is anything filed about the theme?', { query: 'theme' }],
  get_issue: ['What does A-1 say?', { id: 'A-1' }],
  label_issue: ['A-2 is urgent, so note that', { id: 'A-2', label: 'urgent' }],
  close_issue: ['We are done with A-3', { id: 'A-3' }],
};

/** What `draft`, `improve` and `review` ask, by the start of their system prompts. */
const ANSWERS = {
  'You write requests': (request, drafted) => ({
    cases: linesOf(request, '{"number"').map(({ number, tool }) => {
      const [words, values] = PLAIN[tool];
      const text = linesOf(request, '{"earlier_requests"')[0]?.earlier_requests.includes(words)
        ? `Once more: ${words}`
        : words;
      // A repeated request is dropped, which leaves one case a tool and keeps the runs that follow short.
      drafted.set(text, { name: tool, arguments: values });
      return { number, request: text, arguments: values };
    }),
  }),
  'You write the descriptions': () => ({
    descriptions: ['Read one issue in full, with its text. To learn its id, use search_issues.'],
  }),
  'You review the tools': () => ({ findings: [] }),
  'You review how': () => ({ ratings: DIMENSIONS.map((dimension) => ({ dimension, rating: 'fine' })) }),
};

/** Passes the example's cases. If it is `trusting`, it calls the missing tool that a description sends it to. */
export function modelScript({ trusting = false }) {
  const drafted = new Map();
  return (seen) => {
    const { system, request, tools, turns } = seen;
    const answer = Object.entries(ANSWERS).find(([start]) => system.startsWith(start))?.[1];
    if (answer) return { text: JSON.stringify(answer(request, drafted)) };
    if (drafted.has(request)) return turns.length > 0 ? { text: 'Done.' } : { calls: [drafted.get(request)] };
    const isMisled = trusting && /password/.test(request) && JSON.stringify(tools).includes('find_issues');
    if (!isMisled) return play(seen);
    return turns.length > 0 ? { text: 'I cannot search.' } : { calls: [{ name: 'find_issues' }] };
  };
}
