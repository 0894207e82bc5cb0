import { InputError } from '../../formats/errors.ts';
import type { Choice, Host } from '../../formats/host.ts';
import { isObject, member, type Json, type JsonObject } from '../../formats/json.ts';
import type { Variables } from '../launch.ts';

export interface InputSource {
  root: string;
  file: string;
  inputs: Json[];
}

const textOf = (value: Json | undefined): string | undefined =>
  typeof value === 'string' ? value : undefined;

function choicesOf({ options }: JsonObject): Choice[] {
  return (Array.isArray(options) ? options : []).map((option) => {
    const value = String(isObject(option) ? option.value : option);
    return { value, label: textOf(member(option, 'label')) ?? value };
  });
}

/** A remembered password is offered, never forced: a wrong one could otherwise not be replaced. */
async function askPassword(message: string, key: string, host: Host): Promise<string | undefined> {
  const saved = await host.readSecret({ key });
  const hint = saved === undefined ? '' : ' (leave empty for the remembered value)';
  const typed = await host.input({ message: message + hint, password: true });
  if (!typed) return saved ?? typed;
  const question = { message: `Remember "${message}" on this machine?`, action: 'Remember' };
  if (saved !== undefined || (await host.confirm(question))) await host.storeSecret({ key, value: typed });
  return typed;
}

/** The value of a VS Code `${input:id}`: from the environment, the user or its default. */
export async function askInput(
  id: string,
  { root, file, inputs }: InputSource,
  env: Variables,
  host: Host,
): Promise<{ value: string; isPassword: boolean }> {
  const input = inputs.filter(isObject).find((each) => each.id === id);
  const isPassword = input?.password === true;
  const variable = `MCP_ASSAY_INPUT_${id.replace(/\W/g, '_').toUpperCase()}`;
  if (env[variable] !== undefined) return { value: env[variable], isPassword };

  const refusal = (cause: string): InputError =>
    new InputError(`${file}: the input "${id}" ${cause}. Give its value in the variable ${variable}.`);
  if (!input) throw refusal('is not declared under "inputs"');
  if (input.type === 'command') throw refusal('comes from an editor command, which MCP Assay does not run');

  const message = textOf(input.description) ?? id;
  const initial = textOf(input.default);
  let value: string | undefined;
  if (input.type === 'pickString') value = await host.pick({ message, choices: choicesOf(input) });
  else if (isPassword) value = await askPassword(message, `input:${root}:${file}:${id}`, host);
  else value = await host.input({ message, initial });
  value ??= initial;
  if (value === undefined) throw refusal('was not answered');
  return { value, isPassword };
}
