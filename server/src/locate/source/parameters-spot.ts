// Finds the schema of a tool's or prompt's parameters among all that its declaration is given.
import type { Json } from '../../formats/json.ts';
import { fieldsNamed, plainKey } from './fields.ts';
import { contains, lastName, type Node, type Rec } from './model.ts';
import type { Role, Spot } from './spot.ts';

export function parametersOf(owner: Spot, step: string, served: Json | undefined): Spot {
  return withWrapper(owner, likeliest(owner, step, served, step === 'arguments' ? 'properties' : 'schema'));
}

/** Of all that might be the parameters' schema, that which declares most of the served ones. */
function likeliest(owner: Spot, step: string, served: Json | undefined, role: Role): Spot {
  const { func, args, site } = owner.declaration!;
  const named = owner.fields(step).map((field) => owner.at(field, served, role));
  if (named[0] && plainKey(named[0].found.entry!.name ?? '') === plainKey(step)) return named[0];
  const candidates = [...named];
  if (func && func.module.language === 'python') {
    candidates.push(
      owner.make(role, served, { label: func.name ?? func, parts: [{ node: func, level: 0 }] }),
    );
  }
  if (site.module.language === 'go') {
    const input = func?.entries.at(-1)?.type;
    candidates.push(
      owner.implied(
        role,
        served,
        owner.parts.filter(({ node }) => node.kind === 'call'),
      ),
    );
    if (input) candidates.push(owner.make(role, served, { label: input, value: input }));
  }
  // A base class or wrapper may take the schema under any name.
  const inner = site.kind === 'record' && site.form === 'type' ? superArguments(site) : [];
  const others = owner.parts.flatMap(({ node }) => (node.kind === 'record' ? node.entries : []));
  for (const value of [...args, ...inner]) {
    if (!/^(text|join|function)$/.test(owner.values.resolve(value).kind)) {
      const field = fieldsNamed(owner.values.parts([value]), step, owner.values, () => true)[0];
      if (field && inner.includes(value)) candidates.push(owner.at(field, served, role));
      else candidates.push(owner.make(role, served, { label: value, value }));
    }
  }
  for (const entry of others.filter(
    ({ name }) => /schema|shape|param|prop/i.test(name ?? '') && !/output/i.test(name!),
  )) {
    candidates.push(owner.at({ entry, holder: site, level: 0 }, served, role));
  }
  let best: Spot | undefined;
  for (const candidate of candidates) {
    if (candidate.coverage > (best?.coverage ?? 0)) best = candidate;
    if (best?.coverage === 1) break;
  }
  return best ?? named[0] ?? owner.implied(role, served, []);
}

/** The author's own registering function may add parameters to every tool. */
function withWrapper(owner: Spot, schema: Spot): Spot {
  const { site } = owner.declaration!;
  const wrapper = site.kind === 'call' && schema.coverage < 1 ? owner.values.resolve(site.callee) : undefined;
  if (wrapper?.kind !== 'function') return schema;
  const inside = wrapper.module.sites
    .filter((node) => contains(wrapper, node))
    .map((node) => ({ node, level: 0 }));
  const added = fieldsNamed(inside, 'inputSchema', owner.values, () => true).map(({ entry }) => entry.value);
  return owner.make(schema.role, schema.served, {
    ...schema.found,
    parts: [...schema.parts, ...owner.values.parts(added)],
  });
}

function superArguments(record: Rec): Node[] {
  return record.module.sites.flatMap((site) => {
    const isInside = site.kind === 'call' && record.start <= site.start && site.end <= record.end;
    return isInside && /^(super|__init__)$/.test(lastName(site.callee)) ? site.args : [];
  });
}
