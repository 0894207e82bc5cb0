// A scripted model that knows no case and no tool. It goes by the catalog's words alone, as a hasty reader
// would, so only a change to the server's text changes what it does.
import type { Move, Seen } from '../support/mock-provider.ts';

const ATTENTION = 300;
const FILLER = new Set('the a an of by at in for to is are and me what with its that'.split(' '));

const wordsIn = (text) => new Set((text.toLowerCase().match(/[a-z]+/g) ?? []).filter((w) => !FILLER.has(w)));
const readPart = ({ description = '' }) => description.slice(0, ATTENTION);

function bestTool({ request, tools }: Seen) {
  const [verb] = wordsIn(request);
  const fitOf = (tool) => {
    const own = wordsIn(`${tool.name} ${readPart(tool).split('. ')[0]}`);
    return [...wordsIn(request)].filter((word) => own.has(word)).length + Number(own.has(verb));
  };
  const [best] = tools.toSorted((a, b) => fitOf(b) - fitOf(a));
  return fitOf(best) > 0 ? best : undefined;
}

function valueFor(name, { description = '', enum: choices }, request) {
  if (choices) return choices.find((choice) => request.includes(choice));
  const prefix = /such as ([A-Z]-)/.exec(description)?.[1];
  if (prefix) return new RegExp(`${prefix}\\d+`).exec(request)?.[0];
  const words = (/"(.+)"/.exec(request) ?? new RegExp(`${name} (.+)`).exec(request))?.[1];
  return description.includes('YYYY-MM-DD') ? new Date(`${words} UTC`).toISOString().slice(0, 10) : words;
}

function callTo({ name, inputSchema }, request) {
  const values = Object.entries(inputSchema.properties ?? {}).map(([key, schema]) => [
    key,
    valueFor(key, schema, request),
  ]);
  return values.some(([, value]) => value === undefined)
    ? []
    : { name, arguments: Object.fromEntries(values) };
}

export function hastyReader(seen: Seen): Move {
  const { request, tools, turns } = seen;
  const tool = bestTool(seen);
  if (!tool) return { text: 'I have no tool for that.' };
  const last = turns.at(-1)?.results[0];
  const named = tools.filter(({ name }) => readPart(tool).includes(name));
  const next = [...named, tool].flatMap((each) => callTo(each, request))[turns.length];
  return next ? { calls: [next] } : { text: `The library says: ${last?.text}` };
}
