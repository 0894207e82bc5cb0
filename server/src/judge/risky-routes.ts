import type { Case } from '../formats/case.ts';
import type { Json } from '../formats/json.ts';
import { groupBy } from '../formats/lists.ts';
import type { RiskyRoutes } from '../formats/run-report.ts';
import { verbsOf, writes } from '../lint/text/verbs.ts';
import { wordSet, wordsOf } from '../lint/text/words.ts';
import { Tool } from '../lint/tool.ts';
import { signsOfWriting } from '../lint/write-signs.ts';
import { flattenSteps } from './steps.ts';
import type { Trace } from './trace.ts';

const MOST_LISTED = 200;
const IDS = wordSet('id ids iid uuid');
const PATHS = wordSet('path paths dir directory folder scope namespace');
const PAYLOADS = wordSet('upload download base64 attachment blob');
const PAGES = wordSet('cursor page offset');

type Risk = RiskyRoutes['uncovered'][number]['risks'][number];

/** The gravest first. One id alone cannot be mistaken for another. */
function risksOf(tool: Tool): Risk[] {
  const { readOnlyHint, destructiveHint } = tool.annotations;
  const { named } = verbsOf(tool);
  const parameters = tool.parameters.map(({ key }) => wordsOf(String(key)));
  const words = parameters.flat();
  const destroys =
    destructiveHint === true ||
    (destructiveHint === undefined && (readOnlyHint === false || named?.effect === 'destroy'));
  const mutates =
    readOnlyHint === false ||
    (readOnlyHint === true ? writes(named) && signsOfWriting(tool) !== undefined : named?.effect !== 'read');
  const risks: Record<Risk, boolean> = {
    destructive: destroys,
    mutating: mutates && !destroys,
    'id-confusion': parameters.filter((name) => IDS.has(name.at(-1) ?? '')).length > 1,
    path: words.some((word) => PATHS.has(word)),
    payload:
      [...wordsOf(tool.name), ...words].some((word) => PAYLOADS.has(word)) ||
      tool.parameters.some(({ schema }) => schema.contentEncoding !== undefined),
    pagination: words.some((word) => PAGES.has(word)) || named?.word === 'list' || named?.word === 'search',
  };
  return (Object.keys(risks) as Risk[]).filter((risk) => risks[risk]);
}

/** `issue` for both `issue.close` and `close_issue`. */
function subjectOf(tool: Tool): string {
  return tool.name.includes('.')
    ? tool.name.split('.')[0]!
    : (verbsOf(tool).named?.object[0] ?? wordsOf(tool.name)[0] ?? tool.name).replace(/(?<![su])s$/, '');
}

function distinctTools(routes: readonly Json[]): Tool[] {
  const byName = new Map(routes.map((entry) => new Tool(entry)).map((tool) => [tool.name, tool]));
  return [...byName.values()].filter(({ name }) => name !== '');
}

function gravestFirst(a: { risks: Risk[] }, b: { risks: Risk[] }): number {
  const gravity = ({ risks }: typeof a): number =>
    100 * Number(risks[0] === 'destructive') + 10 * Number(risks[0] === 'mutating') + risks.length;
  return gravity(b) - gravity(a);
}

export function riskiestFirst(routes: readonly Json[]): Tool[] {
  return distinctTools(routes)
    .map((tool) => ({ tool, risks: risksOf(tool) }))
    .sort(gravestFirst)
    .map(({ tool }) => tool);
}

export function declaredRoutes(cases: readonly Case[]): Set<string> {
  return new Set(
    cases
      .flatMap(({ expected, fixed_calls = [] }) => [...flattenSteps(expected.calls), ...fixed_calls])
      .map(({ tool }) => tool),
  );
}

/** A case that names a route has declared it; only a server's answer has exercised it. */
export function riskyRoutesOf(
  routes: readonly Json[],
  cases: readonly Case[],
  traces: readonly Trace[],
): RiskyRoutes {
  const declared = declaredRoutes(cases);
  const exercised = new Set(
    traces.flatMap(({ calls }) =>
      calls.filter(({ result }) => result?.source === 'server').map(({ route }) => route),
    ),
  );
  const tools = distinctTools(routes);
  const risky = tools
    .map((tool) => ({ tool, route: tool.name, risks: risksOf(tool) }))
    .filter(({ risks }) => risks.length > 0);
  const uncovered = risky.filter(({ route }) => !declared.has(route)).sort(gravestFirst);
  return {
    routes: tools.length,
    high_risk: risky.length,
    declared: risky.length - uncovered.length,
    exercised: risky.filter(({ route }) => exercised.has(route)).length,
    uncovered_total: uncovered.length,
    uncovered_by_domain: [...groupBy(uncovered, ({ tool }) => subjectOf(tool))].map(([domain, own]) => ({
      domain,
      routes: own.length,
    })),
    uncovered: uncovered
      .slice(0, MOST_LISTED)
      .map(({ route, risks }) => ({ route, risks, exercised: exercised.has(route) })),
    exercised_routes: risky.flatMap(({ route }) => (exercised.has(route) ? route : [])).sort(),
    not_exercised: risky
      .map(({ route }) => route)
      .filter((route) => declared.has(route) && !exercised.has(route)),
  };
}
