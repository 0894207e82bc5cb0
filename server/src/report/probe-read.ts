import * as z from 'zod';
import { FORMATS } from '../formats/names.ts';
import { isErrorReason } from '../formats/probe-reasons.ts';
import { Bound, CaseResult, ProbeReport, ToolDigests, type AnyReadiness } from '../formats/probe-report.ts';
import { ReadinessGate } from '../formats/readiness.ts';
import { parseAs, parseStored } from '../locate/shape.ts';
import { withVerdict } from './probe-verdict.ts';

export const MCPEVAL_FORMATS = ['mcpeval.probe-report/v1', 'mcpeval.probe-report/v2'];
/** Its first format scored the share of cases that passed, under no name. */
const FIRST_STANDARD = 'mcpeval-pass-rate/1';

/** mcpeval writes null for what we leave out. */
const maybe = <T>(shape: z.ZodType<T>): z.ZodType<T | undefined> =>
  shape.nullish().transform((value) => value ?? undefined);

const McpevalReport = z.object({
  schema: z.string(),
  server: z.string(),
  manifest_sha256: maybe(z.string()),
  cases: z.array(
    z.object({
      id: z.string(),
      probe: z.string(),
      tool: maybe(z.string()),
      passed: z.boolean(),
      reason: maybe(z.string()),
      attempts: z.int().default(0),
      first_failure: maybe(z.int()),
      detail: maybe(Bound),
      measurements: maybe(CaseResult.shape.measurements),
    }),
  ),
  readiness: maybe(
    z.object({
      standard: z.string().default(FIRST_STANDARD),
      score: z.number(),
      score_without_latency: maybe(z.number()),
      badge: maybe(z.string()),
      areas: z
        .array(
          z.object({
            name: z.string(),
            weight: z.number(),
            score: z.number(),
            checks: z
              .array(
                z.object({
                  id: z.string(),
                  tool: maybe(z.string()),
                  reason: z.string(),
                  hint: z.string().catch(''),
                }),
              )
              .default([]),
          }),
        )
        .default([]),
    }),
  ) satisfies z.ZodType<AnyReadiness | undefined>,
  readiness_error: maybe(z.string()),
  readiness_gate: maybe(
    z.object({
      // Both this and the shortfalls are null if readiness was not measured.
      passed: maybe(z.boolean()),
      exclude_latency: z.boolean().default(false),
      shortfalls: z
        .array(
          z.object({
            subject: ReadinessGate.shape.floors.element.shape.subject.catch('readiness'),
            observed: z.number(),
            floor: z.number(),
          }),
        )
        .nullish(),
    }),
  ),
  catalog: maybe(z.object({ tools: z.array(ToolDigests.extend({ name: z.string(), class: z.string() })) })),
});

function converted(report: z.infer<typeof McpevalReport>): ProbeReport {
  const { readiness_gate: gate, catalog, manifest_sha256: sha256 } = report;
  return withVerdict({
    format: FORMATS.probe,
    converted_from: report.schema,
    server: { name: report.server },
    incomplete: report.readiness_error,
    manifest: sha256 === undefined ? undefined : { sha256 },
    tools: catalog?.tools.length,
    cases: report.cases.map((each) => ({ ...each, errored: isErrorReason(each.reason ?? '') || undefined })),
    findings: [],
    suppressed: 0,
    readiness: report.readiness,
    readiness_gate:
      gate?.passed === undefined
        ? undefined
        : {
            passed: gate.passed,
            exclude_latency: gate.exclude_latency,
            floors: (gate.shortfalls ?? []).map((shortfall) => ({ ...shortfall, passed: false })),
          },
    catalog: catalog && {
      tools: catalog.tools.map(({ name, class: toolClass, ...digests }) => ({
        name,
        class: toolClass,
        digests,
      })),
    },
  });
}

/** Reads our probe report or one of mcpeval's, such as a committed baseline. */
export function readProbeReport(file: string, text: string): ProbeReport {
  const { format } = parseStored([FORMATS.probe, ...MCPEVAL_FORMATS], file, text);
  return format === FORMATS.probe
    ? parseAs(ProbeReport, file, text)
    : converted(parseAs(McpevalReport, file, text));
}
