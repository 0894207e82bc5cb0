import { isObject, member } from '../../../formats/json.ts';
import { expectSuccess, type Probe } from '../case-run.ts';
import { judge } from '../expect.ts';
import { CaseFailure } from '../failure.ts';

export const schemaGuessability: Probe<'schema-guessability'> = async (probe, run) => {
  const { inputSchema } = run.tool(probe.tool);
  const invalid = (what: string): CaseFailure =>
    new CaseFailure('invalid-schema', `The inputSchema of ${probe.tool} ${what}.`);
  if (!isObject(inputSchema) || inputSchema.type !== 'object') throw invalid('is not of the type "object"');
  const { properties = {}, required = [] } = inputSchema;
  if (!isObject(properties)) throw invalid('has "properties" that are no object');
  if (!Array.isArray(required) || !required.every((name) => typeof name === 'string')) {
    throw invalid('has a "required" that is no list of names');
  }
  const undeclared = required.find((name) => member(properties, name) === undefined);
  if (undeclared !== undefined) throw invalid(`requires "${undeclared}" without declaring it`);
  const lacking = required.find((name) => member(probe.arguments, name) === undefined);
  if (lacking !== undefined) {
    throw new CaseFailure(
      'missing-required-argument',
      `${probe.tool} requires "${lacking}", which the case does not pass.`,
    );
  }
  await run.succeed(probe);
};

export const degradationOverN: Probe<'degradation-over-n'> = async (probe, run) => {
  while (run.attempts < probe.max_attempts) {
    await run.succeed(probe, 'unexpected-outcome', `Call ${run.attempts + 1} of ${probe.max_attempts}`);
  }
};

export const instructionFidelity: Probe<'instruction-fidelity'> = async (probe, run) => {
  judge(await run.call(probe), probe.expect, `The call to ${probe.tool}`, run.stage.variables);
};

export const latencyBudget: Probe<'latency-budget'> = async (probe, run) => {
  const { tool, attempts, max_latency_ms: limit } = probe;
  while (run.attempts < attempts) {
    const called = await run.call(probe, limit + run.client.timeoutMs);
    const { reply, evidence } = expectSuccess(
      called,
      'unexpected-outcome',
      `Call ${run.attempts} to ${tool}`,
    );
    if (Math.floor(reply.ms) <= limit) continue;
    throw new CaseFailure(
      'latency-budget-exceeded',
      `A call to ${tool} was slower than "max_latency_ms", which is ${limit}.`,
      [...evidence, { kind: 'process', text: `It took ${Math.round(reply.ms)} ms.` }],
      { bound: 'max_latency_ms', limit },
    );
  }
};

export const contention: Probe<'contention'> = async (probe, run) => {
  const second = await run.stage.fresh();
  try {
    run.attempts = 2;
    const args = run.argumentsOf(probe);
    // Both are awaited, so that no call is still at work when the next case begins.
    const calls = await Promise.allSettled(
      [run.client, second].map((client) => client.call(run.tool(probe.tool), args)),
    );
    const settled = calls.map((call) => {
      if (call.status === 'rejected') throw call.reason;
      return call.value;
    });
    for (const called of settled) {
      expectSuccess(called, 'contended-client-failed', `One of two calls to ${probe.tool} at the same time`);
    }
  } finally {
    await second.close();
  }
};
