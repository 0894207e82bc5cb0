import { secretsOf, variablesOf, type Conditions } from '../../agent/conditions.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import type { Case } from '../../formats/case.ts';
import type { Config } from '../../formats/config.ts';
import { faultsError, InputError } from '../../formats/errors.ts';
import type { Finding } from '../../formats/finding.ts';
import type { JobContext } from '../../formats/job.ts';
import { toPath, type Json } from '../../formats/json.ts';
import { CASE_FILES, CONFIG_FILE, type Partition } from '../../formats/names.ts';
import { didYouMean } from '../../formats/suggest.ts';
import { listOf } from '../../formats/words.ts';
import { flattenSteps } from '../../judge/steps.ts';
import { applyPolicy } from '../../lint/policy.ts';
import { checkRecord } from '../../lint/records/check.ts';
import type { Routes } from '../../lint/records/routes.ts';
import { loadCases, type LoadedCase } from '../../workspace/cases.ts';
import { configured, type RunSettings } from './request.ts';

export interface SelectedCase extends LoadedCase {
  /** One object for all cases of the same principal and fixture. */
  conditions: Conditions;
  /** How many cases the files hold, selected or not. */
  outOf: number;
}

/** The cases that the flags select, as far as that takes no catalog. Their secrets are kept from now on. */
export async function selectCases(
  settings: Pick<RunSettings, 'root' | 'files' | 'cases' | 'categories' | 'adHoc'>,
  config: Config,
  context: JobContext,
): Promise<SelectedCase[]> {
  const all = settings.adHoc ? [unfiled(settings.adHoc)] : await loadCases(settings.root, settings.files);
  if (all.length === 0)
    throw new InputError(`There is no case to run. Cases are read from ${listOf(CASE_FILES)}.`);
  const hasId = filterOn(all, 'case_id', settings.cases);
  const hasCategory = filterOn(all, 'category', settings.categories);
  const chosen = all.filter((each) => hasId(each) && hasCategory(each));
  const faults = chosen.flatMap((each) => findingsIn(each, config).filter(isError));
  if (faults.length > 0) throw faultsError(faults);

  const shared = new Map<string, Conditions>();
  return chosen.map((loaded) => {
    const { principal, fixture } = loaded.case;
    const key = JSON.stringify([principal, fixture]);
    if (!shared.has(key)) {
      const conditions = {
        principal: named('principal', principal, config.principals),
        fixture: named('fixture', fixture, config.fixtures),
      };
      secretsOf(conditions, variablesOf(settings.root, conditions, '')).forEach(context.keepSecret);
      shared.set(key, conditions);
    }
    return { ...loaded, conditions: shared.get(key)!, outOf: all.length };
  });
}

/** All that it can get wrong is a name from the configuration. */
function unfiled(adHoc: Case): LoadedCase {
  const file = CONFIG_FILE;
  return {
    case: adHoc,
    isAdHoc: true,
    file,
    locate: () => ({ file, line: 1, column: 1, end_line: 1, end_column: 1 }),
  };
}

export const isError = ({ severity }: Finding): boolean => severity === 'error';

/** Pointers and patches are left to `lint`: in a run's report they would be read as the catalog's. */
export function findingsIn(loaded: LoadedCase, config: Config, routes?: Routes): Finding[] {
  if (loaded.isAdHoc) return [];
  const found = checkRecord('case', loaded.case as Json, { config, routes });
  return applyPolicy(found, config).findings.map(({ pointer = '', patches: _patches, ...finding }) => ({
    ...finding,
    location: loaded.locate(toPath(pointer), finding.anchor),
  }));
}

/** Undefined if it takes the catalog to tell, and there is none. */
export function partitionOf(testCase: Case, toolbox: Toolbox | undefined): Partition | undefined {
  const { partition, faults = [], expected, fixed_calls = [] } = testCase;
  if (partition) return partition;
  if (faults.some(({ kind }) => kind.includes('unsupported'))) return 'capability-fallback';
  if (faults.length > 0) return 'error-recovery';
  const steps = flattenSteps(expected.calls);
  if (steps.some(({ destructive }) => destructive)) return 'destructive';
  const accesses = [...steps, ...fixed_calls].map((call) =>
    toolbox?.accessOf(call.tool, call.arguments ?? {}),
  );
  if (accesses.includes(undefined)) return undefined;
  if (accesses.includes('destructive')) return 'destructive';
  return accesses.includes('write') ? 'mutating' : 'read';
}

function named<T>(
  noun: string,
  name: string | undefined,
  entries?: Record<string, T>,
): (T & { name: string }) | undefined {
  return name === undefined ? undefined : { ...configured(noun, name, entries), name };
}

/** A name that selects nothing is a slip, and the run would pass without that case. */
function filterOn(
  all: readonly LoadedCase[],
  field: 'case_id' | 'category',
  wanted: readonly string[] | undefined,
): (loaded: LoadedCase) => boolean {
  if (!wanted) return () => true;
  const known = new Set(all.flatMap((each) => each.case[field] ?? []));
  const names = new Set(wanted.flatMap((name) => (known.has(name) ? name : name.split(','))));
  for (const name of names) {
    if (!known.has(name))
      throw new InputError(`No case has the ${field} "${name}".${didYouMean(name, known)}`);
  }
  return (loaded) => names.has(loaded.case[field]!);
}
