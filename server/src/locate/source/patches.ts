// Gives patches their edits, unless an edit would also change something that it is not right for.
import type { Finding, Operation, Patch, TextEdit } from '../../formats/finding.ts';
import type { Place, Text } from './model.ts';
import { planOperation, type Plan } from './plan.ts';
import type { SourceMap } from './source-map.ts';
import { isOption } from './values.ts';
import { isHole } from './wording.ts';

interface Users {
  /** The values in the catalog that each node or entry goes into. */
  byPlace: Map<Place, string[]>;
  /** Served strings whose source is not known, or not all of it. */
  untraced: string[];
}

const keyOf = ({ edits }: Plan): string =>
  JSON.stringify(edits.map(({ location, new_text }) => [location, new_text]));

export class PatchWriter {
  private readonly plans = new Map<Operation, Plan | undefined>();
  /** For each distinct edit, the values whose findings ask for it. */
  private readonly askedBy = new Map<string, Set<string>>();
  private readonly verdicts = new Map<string, boolean>();
  private users?: Users;

  constructor(
    private readonly map: SourceMap,
    findings: readonly Finding[],
  ) {
    for (const operation of findings.flatMap(({ patches = [] }) =>
      patches.flatMap(({ operations }) => operations),
    )) {
      const plan = planOperation(map, operation);
      this.plans.set(operation, plan);
      if (plan)
        this.askedBy.set(keyOf(plan), (this.askedBy.get(keyOf(plan)) ?? new Set<string>()).add(plan.owner));
    }
  }

  withEdits(patch: Patch): Patch {
    const edits: TextEdit[] = [];
    for (const operation of patch.operations) {
      const plan = this.plans.get(operation);
      if (!plan || !this.isRightForAll(plan)) return patch;
      const hasCursor = `${patch.cursor}/`.startsWith(`${operation.pointer}/`);
      for (const edit of plan.edits) edits.push({ ...edit, cursor: hasCursor ? edit.cursor : undefined });
    }
    const distinct = [...new Map(edits.map((edit) => [JSON.stringify(edit), edit])).values()];
    return distinct.length > 0 && !distinct.some((a) => distinct.some((b) => a !== b && overlap(a, b)))
      ? { ...patch, edits: distinct }
      : patch;
  }

  private isRightForAll(plan: Plan): boolean {
    const key = keyOf(plan);
    if (!this.verdicts.has(key)) {
      const { byPlace, untraced } = (this.users ??= this.findUsers());
      const askers = this.askedBy.get(key)!;
      // A field that a tool takes and another returns means the same in both.
      const matters = (pointer: string): boolean =>
        !/^\/tools\/\d+\/outputSchema\//.test(pointer) || plan.owner.includes('/outputSchema/');
      const isRight = plan.changed.every((place) => {
        const { kind, value } = place as Text;
        if (kind === 'text' && /\S\s+\S/.test(value) && untraced.some((text) => text.includes(value)))
          return false;
        return (byPlace.get(place) ?? []).every((pointer) => askers.has(pointer) || !matters(pointer));
      });
      this.verdicts.set(key, isRight);
    }
    return this.verdicts.get(key)!;
  }

  private findUsers(): Users {
    const users: Users = { byPlace: new Map(), untraced: [] };
    this.map.survey((pointer, served, spot) => {
      if (typeof served === 'string' && (!spot || spot.wording.some(isHole))) {
        const known = spot?.wording.flatMap((piece) => (isHole(piece) ? [] : [piece.value])) ?? [];
        users.untraced.push(known.reduce((rest, value) => rest.replace(value, ''), served));
      }
      if (!spot || spot.found.isImplied) return;
      const literals =
        typeof served === 'string'
          ? spot.wording.map((piece) => (isHole(piece) ? undefined : piece.literal))
          : [];
      const holders =
        typeof served === 'object'
          ? spot.parts
              .map(({ node }) => node)
              .filter((node) => node.kind === 'record' || (node.kind === 'call' && !isOption(node)))
          : [];
      const { holder } = spot.found;
      const option = holder?.kind === 'call' && isOption(holder) ? holder : undefined;
      const isList = Array.isArray(served) || spot.role === 'properties';
      for (const place of new Set([
        spot.found.entry,
        option,
        spot.node,
        spot.declaration?.func,
        ...literals,
        ...(isList ? [] : holders),
      ])) {
        if (!place) continue;
        const known = users.byPlace.get(place);
        if (known) known.push(pointer);
        else users.byPlace.set(place, [pointer]);
      }
    });
    return users;
  }
}

function overlap({ location: a }: TextEdit, { location: b }: TextEdit): boolean {
  const isBefore = (first: typeof a, second: typeof a): boolean =>
    (first.end_line - second.line || first.end_column - second.column) <= 0;
  return a.file === b.file && !isBefore(a, b) && !isBefore(b, a);
}
