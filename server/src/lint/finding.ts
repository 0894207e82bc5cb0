import type { Finding, Patch } from '../formats/finding.ts';
import { toPointer } from '../formats/json.ts';
import type { RuleInfo } from '../formats/rule.ts';
import type { Fix, Problem } from './rule.ts';
import type { Tool } from './tool.ts';

/** `base` is the pointer that the problem's paths start at. */
export function toFinding(rule: RuleInfo, problem: Problem, base: string, tool?: Tool): Finding {
  return {
    rule: rule.id,
    code: rule.code,
    severity: problem.severity ?? rule.severity,
    message: problem.message,
    remedy: problem.remedy ?? rule.remedy,
    tool: tool?.name || undefined,
    pointer: base + toPointer(problem.path),
    anchor: problem.anchor,
    cause: problem.cause,
    patches: problem.fixes?.length ? problem.fixes.map((fix) => toPatch(fix, base)) : undefined,
  };
}

function toPatch({ title, safety, changes, cursor }: Fix, base: string): Patch {
  return {
    title,
    safety,
    operations: changes.map(({ path, ...change }) => ({ ...change, pointer: base + toPointer(path) })),
    cursor: cursor && base + toPointer(cursor),
  };
}
