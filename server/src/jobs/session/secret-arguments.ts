import { schemaInside, shapesOf, type Shape } from '../../formats/form/shapes.ts';
import { isObject, type Json, type JsonObject } from '../../formats/json.ts';
import { isSecretArgument } from '../../formats/secret-names.ts';
import { hideCredentials, secretsIn } from '../../workspace/secrets.ts';

/** An address as it is being typed: its password has begun, and the `@` has not come yet. */
const HALF_TYPED = /:\/\/[^\s/@:[]*:(?!\d*$)[^\s/@]+$/;

function holdsCredential(text: string): boolean {
  return text.includes('://') && hideCredentials([text])[0] !== text;
}

/** The arguments without the strings that are named or declared as secrets, or hold an address with a credential. */
export function withoutSecrets(
  args: JsonObject,
  schema: Json | undefined,
  keepSecret?: (value: string) => void,
  standIn?: string,
): JsonObject {
  const secretsOf = (name: string, text: string, shapes: Shape[]): string[] => {
    if (text === '') return [];
    const isWhole = isSecretArgument(name, shapes);
    // With nobody to mask them, these are arguments still being typed.
    if (!isWhole && !holdsCredential(text) && (keepSecret || !HALF_TYPED.test(text))) return [];
    const masked = isWhole ? secretsIn([], { password: text }) : secretsIn([text]);
    // A short value would be masked wherever it happens to stand, so it is masked only with its name.
    return masked.length > 0 ? masked : [JSON.stringify({ [name]: text }).slice(1, -1)];
  };
  const strip = (name: string, value: Json | undefined, shapes: Shape[]): Json | undefined => {
    const inside = (key: string | number): Shape[] =>
      [...new Set(shapes.map((shape) => schemaInside(shape, key)))].flatMap((part) => shapesOf(schema, part));
    if (Array.isArray(value))
      return value.map((item, at) => strip(name, item, inside(at))).filter((item) => item !== undefined);
    if (isObject(value)) {
      const members = Object.entries(value).map(([key, part]) => [key, strip(key, part, inside(key))]);
      return Object.fromEntries(members.filter(([, part]) => part !== undefined)) as JsonObject;
    }
    const secrets = typeof value === 'string' ? secretsOf(name, value, shapes) : [];
    for (const secret of secrets) keepSecret?.(secret);
    return secrets.length > 0 ? standIn : value;
  };
  return strip('', args, shapesOf(schema, schema)) as JsonObject;
}
