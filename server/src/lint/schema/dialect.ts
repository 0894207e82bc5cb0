import { member, type Json } from '../../formats/json.ts';

/** Oldest first. */
export const DIALECTS = ['draft-04', 'draft-06', 'draft-07', '2019-09', '2020-12'] as const;
export type Dialect = (typeof DIALECTS)[number];

const DIALECT_URI = /^https?:\/\/json-schema\.org\/(?:(draft-0[467])|draft\/(2019-09|2020-12))\/schema#?$/;

/** The dialect that the schema's `$schema` names, if it names a known one. */
export function declaredDialect(root: Json | undefined): Dialect | undefined {
  const uri = member(root, '$schema');
  const match = typeof uri === 'string' ? DIALECT_URI.exec(uri) : null;
  return (match?.[1] ?? match?.[2]) as Dialect | undefined;
}

/** MCP's default is 2020-12. */
export function dialectOf(root: Json | undefined): Dialect {
  return declaredDialect(root) ?? '2020-12';
}

/** As `dialectOf`, but revisions before 2025-11-25 named no default, and their SDKs wrote draft-07. */
export function dialectUnder(protocol: string | undefined, root: Json | undefined): Dialect {
  return (
    declaredDialect(root) ?? (protocol !== undefined && protocol < '2025-11-25' ? 'draft-07' : '2020-12')
  );
}
