import escapeRegExp from 'escape-string-regexp';
import { isObject, member } from '../../../formats/json.ts';
import { fold } from '../../../formats/suggest.ts';
import { FACT } from '../../../judge/facts.ts';
import { folded } from '../../../judge/text.ts';
import { stepsIn } from '../../records/read.ts';
import { Part, type Known, type RecordRule } from '../../records/record.ts';
import type { Fix } from '../../rule.ts';
import { review, set } from '../../schema/fixes.ts';
import { shown } from '../../schema/wording.ts';
import { wordsOf } from '../../text/words.ts';

type Sort = 'tool' | 'argument';

/** A name that no one would write in a sentence: due_date, issue.close, dueDate. */
const CODE_LIKE = /[\p{L}\d][_.][\p{L}\d]|\p{Ll}\p{Lu}/u;
const NOUNS = { tool: 'tool|function', argument: 'argument|arg|parameter|param' };
/** Addresses and file names may hold any word. */
const DATA = /\S*(?:\/\S|\S@)\S*/g;

export const leakyRequest: RecordRule = {
  id: 'leaky-request',
  code: 'AX6012',
  group: 'files',
  severity: 'warning',
  summary: "A case's request gives away the tool, an argument or the answer.",
  rationale: [
    'A model that is told which call to make passes whatever the descriptions say, so the case measures nothing.',
    'The words that count are the expected tools and routes under every spelling, the other actions of a dispatching tool, all their arguments, and the confirming argument. One such as `due_date`, `issue.close` or `dueDate` counts anywhere. Plain words, such as `state` or "due date", count only when they are marked as code (in backticks, before `(` or `=`, or as a JSON key) or called a tool or a parameter. A word in an expected value, a path or an address is data.',
    'A case is also reported if its request holds all that the answer must contain, and it either checks nothing else or asks a question whose answer is no expected argument.',
  ].join('\n\n'),
  citations: [],
  remedy:
    'Ask as a user would, who has never seen the catalog. If users do say this, add it to "leak_waivers" with the reason.',
  examples: {
    bad: [
      {
        case_id: 'close',
        request: 'Call close_issue on A-7',
        expected: { calls: [{ tool: 'close_issue' }] },
      },
    ],
    good: [{ case_id: 'close', request: 'Close issue A-7', expected: { calls: [{ tool: 'close_issue' }] } }],
  },
  check({ record, known, report }) {
    const root = new Part(record.value);
    const request = root.at('request').text?.replace(FACT, ' ');
    // With fixed calls, no model reads the request.
    if (record.kind !== 'case' || !request || root.at('fixed_calls').value) return;
    const expected = root.at('expected');
    const waived = new Set(root.at('leak_waivers').members.map(({ key }) => fold(key)));
    const leak = (word: string, message: string): void => {
      if (!waived.has(fold(word)))
        report({ path: ['request'], message, cause: 'leak', fixes: [waiver(word)] });
    };

    const steps = stepsIn(expected.at('calls'));
    const prose = request.replace(DATA, ' ');
    const squeezed = fold(prose);
    for (const [name, sort] of vocabularyOf(steps, known)) {
      if (!squeezed.includes(fold(name)) || !isNamed(name, sort, prose) || isData(name, steps)) continue;
      leak(name, `The request names the ${sort} ${shown(name)}, so the model need not work it out.`);
    }

    const phrases = expected.at('answer_contains').texts;
    const isEchoed =
      phrases.length > 0 && phrases.every((phrase) => folded(request).includes(folded(phrase)));
    const checksMore = ({ key, value }: Part): boolean =>
      key !== 'answer_contains' && value !== false && String(value) !== '';
    if (isEchoed && !expected.members.some(checksMore)) {
      leak(
        phrases[0]!,
        `The case only checks that the answer holds ${shown(phrases[0])}, which the request gives away.`,
      );
    } else if (isEchoed && isAsking(request) && !phrases.some((phrase) => isData(phrase, steps))) {
      leak(
        phrases[0]!,
        `The request gives away ${shown(phrases[0])}, which is all that the answer must hold.`,
      );
    }
  },
};

const isAsking = (request: string): boolean =>
  /(?:^|[.!?] )(?:what|which|who|where|when|how|tell me)\b/i.test(request);

function vocabularyOf(steps: Part[], { routes, config }: Known): Map<string, Sort> {
  const words = new Map<string, Sort>();
  const add = (sort: Sort, names: Iterable<string>): void => {
    for (const name of names) if (name && !words.has(name)) words.set(name, sort);
  };
  for (const step of steps) {
    const tool = step.at('tool').text ?? '';
    const found = routes?.get(tool) ?? [];
    add('tool', routes?.spellingsOf(tool) ?? [tool]);
    for (const route of found) add('tool', routes!.relativesOf(route));
    for (const route of found) add('argument', route.input.properties.keys());
    add(
      'argument',
      [...step.at('arguments').members, ...step.at('optional_arguments').members].map(({ key }) => key),
    );
  }
  const confirming = isObject(config?.confirmation) && member(config.confirmation, 'argument');
  if (steps.length > 0 && typeof confirming === 'string') add('argument', confirming.split('.').slice(-1));
  return words;
}

function isNamed(name: string, sort: Sort, prose: string): boolean {
  const exact = escapeRegExp(name);
  const alone = (pattern: string): string => `(?<!\\w|\\w[.-])(?:${pattern})(?!\\w|[.-]\\w)`;
  // "due date" is English in any case of letters, and "iPhone" is not the argument "iphone".
  if (CODE_LIKE.test(name) && new RegExp(alone(exact), /[_.]/.test(name) ? 'i' : '').test(prose)) return true;
  const spoken = alone([exact, wordsOf(name).join('[ -]') || exact].join('|'));
  const marked = [
    `\`${spoken}\``,
    `${spoken}(?:\\((?!e?s\\))|=)`,
    `"${spoken}"\\s*:`,
    `${spoken}["'’”]? (?:${NOUNS[sort]})\\b`,
    `\\b(?:${NOUNS[sort]}) (?:(?:called|named) ["'‘“]?|["'‘“])${spoken}`,
    ...(sort === 'tool' && name.includes('-')
      ? [`\\b(?:call|use|using|run|invoke|with|via) ${alone(exact)}`]
      : []),
  ];
  return new RegExp(marked.join('|'), 'i').test(prose);
}

/** "Find user_id in the code" gives the text to search for, whatever the arguments are called. */
function isData(name: string, steps: Part[]): boolean {
  const holds = (part: Part): boolean =>
    part.text?.includes(name) ?? [...part.members, ...part.items].some(holds);
  return steps.some((step) => holds(step.at('arguments')));
}

function waiver(word: string): Fix {
  const path = ['leak_waivers', word];
  return { ...review(`Waive ${shown(word)} with a reason`, set(path, '')), cursor: path };
}
