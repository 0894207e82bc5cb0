import type { Finding, Location } from '../../formats/finding.ts';
import { member } from '../../formats/json.ts';
import type { RuleInfo, SchemaLibrary } from '../../formats/rule.ts';
import { usesZod } from './add-description.ts';
import { isMirror } from './fields.ts';
import type { Place } from './model.ts';
import { PatchWriter } from './patches.ts';
import type { Reach, SourceMap } from './source-map.ts';

export function locationOf(place: Place): Location {
  const { lines, source } = place.module;
  return source.generated ? { ...lines.location(place), read_only: true } : lines.location(place);
}

/** The findings that have a certain place in the source get it, with edits. The rest come back as they are. */
export function placeInSource(
  map: SourceMap,
  findings: readonly Finding[],
  rules: readonly RuleInfo[],
): Finding[] {
  const writer = new PatchWriter(map, findings);
  const remedies = new Map(rules.map(({ id, remedyIn }) => [id, remedyIn]));
  return findings.map((finding) => {
    const reach = finding.pointer === undefined || finding.location ? undefined : map.reach(finding.pointer);
    const place = reach && placeOf(reach, finding.anchor);
    if (!place) return finding;
    const remedyIn = remedies.get(finding.rule);
    const library = remedyIn && libraryOf(reach);
    return {
      ...finding,
      remedy: (library && remedyIn[library]) ?? finding.remedy,
      location: locationOf(place),
      patches: finding.patches?.map((patch) => writer.withEdits(patch)),
    };
  });
}

function placeOf({ trail, spot, rest }: Reach, anchor?: 'key'): Place | undefined {
  const [step] = rest;
  if (step === undefined) {
    const { node, served, found } = spot;
    if (anchor === 'key' || typeof served === 'object' || !node) return found.label;
    // A value that only running the code would tell is shown where it is used.
    return /^(text|join|atom|call)$/.test(node.kind) ? node : found.value;
  }
  if (member(spot.served, step) === undefined) return spot.found.label;
  // Served, but not in the source: that is the library's doing only below a parameter or in a schema's root.
  const isBelowParameter = trail.slice(0, -1).some(({ role }) => role === 'properties');
  if (step === 'required' && rest.length > 1) {
    const name = member(member(spot.served, step), rest[1]!);
    const parameter = typeof name === 'string' ? spot.child('properties')?.child(name) : undefined;
    if (parameter) return parameter.found.label;
  }
  const isUnknown = spot.role === 'properties' || /^(\$defs|definitions)$/.test(step);
  return isUnknown && !isBelowParameter ? undefined : spot.found.label;
}

/** What the schema at the finding is written with, unless it is written out as JSON Schema. */
function libraryOf({ trail }: Reach): SchemaLibrary | undefined {
  const schema =
    trail.findLast(({ role, found }) => role === 'schema' && !found.isImplied) ??
    trail[0]!.child('inputSchema');
  if (!schema || (schema.node?.kind === 'record' && isMirror(schema.node, schema.values))) return undefined;
  const { language } = schema.found.label.module;
  if (language === 'go') return 'go';
  if (language === 'python') {
    const isModel =
      schema.found.entry?.type ||
      schema.parts.some(
        ({ node }) => node.kind === 'function' || (node.kind === 'record' && node.form === 'type'),
      );
    return isModel ? 'pydantic' : undefined;
  }
  const shape =
    schema.node?.kind === 'record' ? schema.values.parts(schema.node.entries.map(({ value }) => value)) : [];
  return usesZod([...schema.parts, ...shape]) ? 'zod' : undefined;
}
