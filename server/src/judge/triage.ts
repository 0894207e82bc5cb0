import { causeOf } from '../formats/blame.ts';
import type { Finding } from '../formats/finding.ts';
import { member, toPath, toPointer, type Json, type Path } from '../formats/json.ts';
import { groupBy } from '../formats/lists.ts';
import type { Blame, TrialReport } from '../formats/run-report.ts';
import { clip, count, listOf } from '../formats/words.ts';
import { toolMentionsIn } from '../lint/text/mentions.ts';
import { parametersOf } from '../lint/text/parameters.ts';
import { Tool } from '../lint/tool.ts';
import { TRIAGE_RULES } from './rules/index.ts';
import { passedAfterRepair } from './rules/passed-after-repair.ts';
import { routeNotChosen, SKIPPED } from './rules/route-not-chosen.ts';
import type { TriageRule } from './rules/rule.ts';

const NAMED_CASES = 4;
const LONGEST_STATEMENT = 400;

/** A finding for each text at fault, over all trials. With the catalog's `tools`, each has a pointer. */
export function triageFindings(trials: readonly TrialReport[], tools: readonly Json[] = []): Finding[] {
  const names = tools.map((tool) => member(tool, 'name'));
  const blamed = trials.filter(({ blame }) => blame);
  return TRIAGE_RULES.flatMap((rule) => {
    const byText = groupBy(
      blamed.filter(({ blame }) => blame!.rule === rule.id),
      ({ blame }) => causeOf(blame!),
    );
    return [...byText]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([cause, own]): Finding => {
        const blame = own[0]!.blame!;
        const index = indexOfTool(blame, names);
        const cases = listOf([...new Set(own.map(({ case_id }) => case_id))], NAMED_CASES);
        const isAboutChoice = rule === routeNotChosen || rule === passedAfterRepair;
        const rivalRemedy =
          isAboutChoice && tools.length > 0 ? remedyForRival(blame, tools, names) : undefined;
        return {
          rule: rule.id,
          code: rule.code,
          severity: rule.severity,
          message: `${clip(rule.says(blame), LONGEST_STATEMENT)} (${count(own.length, 'trial')}: ${cases}).`,
          remedy: rivalRemedy ?? rule.remedy,
          tool: index < 0 ? (blame.tool ?? blame.route) : (names[index] as string),
          pointer:
            index < 0
              ? undefined
              : toPointer(['tools', index, ...pathOf(rule, blame, new Tool(tools[index]!))]),
          cause,
        };
      });
  });
}

/** A route that was never called names no tool; behind a dispatcher, its first part does. */
function indexOfTool({ tool, route }: Blame, names: readonly (Json | undefined)[]): number {
  const candidates = [tool, route, route?.replace(/\.[^.]*$/, '')];
  return (
    candidates
      .flatMap((name) => (name === undefined ? [] : names.indexOf(name)))
      .find((index) => index >= 0) ?? -1
  );
}

function pathOf({ place }: TriageRule, { parameter, other }: Blame, tool: Tool): Path {
  if (place === 'handler') return [];
  if (place === 'description' || (place === 'parameter' && other !== undefined)) return ['description'];
  // The deepest of the names that the schema knows. One that the model made up leaves the schema as a whole.
  const steps = toPath(parameter ?? '');
  const known = steps.flatMap((name) => parametersOf(tool).find((each) => each.name === name) ?? []);
  return known.at(-1)?.node.path ?? ['inputSchema'];
}

/** A name that is no tool has often been read somewhere. */
function remedyForRival(
  { route, other, detail }: Blame,
  tools: readonly Json[],
  names: readonly (Json | undefined)[],
): string | undefined {
  if (other === undefined) return undefined;
  if (detail === SKIPPED)
    return `Say in the descriptions of both that ${route} comes before ${other}, and why.`;
  if (names.includes(other)) {
    return `Say in the description of ${route} when to use it and not ${other}, in a user's words. Check that ${other} does not promise the same.`;
  }
  const teller = tools.find((tool) => {
    const description = member(tool, 'description');
    return typeof description === 'string' && toolMentionsIn(description).some(({ name }) => name === other);
  });
  return teller === undefined
    ? undefined
    : `The description of ${String(member(teller, 'name'))} names ${other}. Write ${route} there.`;
}
