// Finds the description of a tool, prompt, resource or parameter among all the places where one may stand.
import type { Json } from '../../formats/json.ts';
import type { Field } from './fields.ts';
import { servedPart } from './languages/docstring.ts';
import { lastName, type Node } from './model.ts';
import type { Spot } from './spot.ts';
import { agreement, hasText, wordingOf } from './wording.ts';

/** What says the served text; if nothing does, what stands in a description's place. */
export function descriptionOf(owner: Spot, served: Json | undefined): Spot | undefined {
  const text = typeof served === 'string' ? served : undefined;
  const spotOf = (value: Node): Spot => owner.make('value', served, { label: value, value });
  const written = owner
    .fields('description')
    .filter(({ entry }) => entry.value)
    .map((field) => ({ level: field.level, spot: withArgument(owner, field, served) }));
  const own = owner.found.isImplied ? [] : written.filter(({ level }) => level === 0).map(({ spot }) => spot);
  const { func, args = [] } = owner.declaration ?? {};
  const positional = args.filter(
    (arg) => hasText(wordingOf(arg, owner.values)) && owner.values.resolve(arg).kind !== 'function',
  );
  if (owner.declaration?.kind !== 'resource') own.push(...positional.slice(0, 1).map(spotOf));
  if (func?.doc) own.push(spotOf(servedPart(func.doc, text ?? '')));
  const { doc, type } = owner.found.entry ?? {};
  // Only some frameworks serve a docstring's lines, or a string in `Annotated`.
  if (doc && (text !== undefined || doc.quoting.tag)) own.push(spotOf(doc));
  if (text === undefined) return own[0];
  const annotated = type?.kind === 'call' && lastName(type.callee) === 'Annotated' ? type.args.slice(1) : [];
  own.push(...annotated.filter((arg) => hasText(wordingOf(arg, owner.values))).map(spotOf));
  for (const { node } of owner.parts) if (node.kind === 'record' && node.doc) own.push(spotOf(node.doc));

  const likely = [...own, ...written.map(({ spot }) => spot)];
  const loose = [
    ...positional,
    ...owner.parts.map(({ node }) => node).filter(({ kind }) => kind === 'text' || kind === 'join'),
  ];
  return (
    likely.find((spot) => agreement(spot.wording, text) === 2) ??
    loose.filter((node) => owner.agrees(node, text) === 2).map(spotOf)[0] ??
    likely.find((spot) => agreement(spot.wording, text) === 1) ??
    own[0]
  );
}

/** Where a helper such as `text(description)` passes on its parameter, the argument is the source. */
function withArgument(owner: Spot, field: Field, served: Json | undefined): Spot {
  const value = owner.values.resolve(field.entry.value!);
  for (const { node: call } of value.kind === 'unknown' ? owner.parts : []) {
    const helper = call.kind === 'call' ? owner.values.resolve(call.callee) : undefined;
    if (call.kind !== 'call' || helper?.kind !== 'function' || helper.module !== value.module) continue;
    const index = helper.entries.findIndex(({ key }) => key.start === value.start);
    const byName = call.entries.find(({ name }) => name === helper.entries[index]?.name)?.value;
    const argument = byName ?? call.args[index];
    if (argument) return owner.make('value', served, { label: argument, value: argument });
  }
  return owner.at(field, served);
}
