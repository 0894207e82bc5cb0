import { isObject, member, type Json } from '../formats/json.ts';

const HEADER_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN_VALUE = /^(?!=\?base64\?)[!-~]([ -~]*[!-~])?$/;

/** The `Mcp-Param-…` headers that `x-mcp-header` asks for. The SDK builds them only inside its client. */
export function parameterHeaders(schema: Json | undefined, value: Json | undefined): Record<string, string> {
  const name = member(schema, 'x-mcp-header');
  if (
    typeof name === 'string' &&
    HEADER_TOKEN.test(name) &&
    value !== undefined &&
    typeof value !== 'object'
  ) {
    const text = String(value);
    const encoded = PLAIN_VALUE.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
    return { [`Mcp-Param-${name}`]: encoded };
  }
  if (!isObject(value)) return {};
  const properties = member(schema, 'properties');
  return Object.assign(
    {},
    ...Object.entries(value).map(([key, item]) => parameterHeaders(member(properties, key), item)),
  );
}
