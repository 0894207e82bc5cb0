import { resolve } from 'node:path';
import { ProbeSettings } from '../formats/config.ts';
import { InputError } from '../formats/errors.ts';
import type { CheckRequest } from '../formats/job.ts';
import type { Json } from '../formats/json.ts';
import { didYouMean } from '../formats/suggest.ts';
import { signsOfWriting } from '../lint/write-signs.ts';
import { JsoncFile } from '../locate/jsonc.ts';
import { parseAs } from '../locate/shape.ts';
import { faultsOf } from '../probe/arguments/validator.ts';
import { clearTools } from '../probe/safety.ts';
import { readText } from '../workspace/files.ts';

export interface SettingFlags extends Pick<CheckRequest, 'confirmReadOnly'> {
  skipTools?: string[];
  /** Valid arguments for the battery, by tool. */
  argumentsFile?: string;
}

/** Lays the flags over the configured settings, once the server's tools are known. */
export type ApplyFlags = (tools: readonly Json[], configured: ProbeSettings) => ProbeSettings;

/** Reads the file of arguments now, so that a faulty one is refused before the server starts. */
export async function readSettingFlags(root: string, flags: SettingFlags): Promise<ApplyFlags> {
  const { skipTools = [], argumentsFile: name, confirmReadOnly } = flags;
  const text = name === undefined ? '{}' : await readText(resolve(root, name), name);
  const file = new JsoncFile(name ?? '', text);
  const given = parseAs(ProbeSettings.shape.arguments.unwrap(), name ?? '', text);

  return (tools, configured) => {
    const cleared = new Map(clearTools(tools, configured).map((each) => [each.tool.name, each]));
    const unlisted = (tool: string): string =>
      `The server does not list "${tool}".${didYouMean(tool, cleared.keys())}`;
    const stranger = skipTools.find((tool) => !cleared.has(tool));
    if (stranger !== undefined) throw new InputError(`--skip-tool: ${unlisted(stranger)}`);

    // A blanket word does not reach a tool whose own name or description says that it writes.
    const vouched = [...cleared.values()].filter(
      ({ tool, refusal }) => confirmReadOnly && refusal?.reason === 'unannotated' && !signsOfWriting(tool),
    );
    const read_only = [...(configured.read_only ?? []), ...vouched.map(({ tool }) => tool.name)];
    for (const [tool, value] of Object.entries(given)) {
      const entry = cleared.get(tool);
      if (!entry) throw file.errorAt(file.locate([tool], 'key'), unlisted(tool));
      if (entry.refusal && !vouched.includes(entry)) {
        throw file.errorAt(
          file.locate([tool], 'key'),
          `"${tool}" may not be called. ${entry.refusal.message}`,
        );
      }
      const [fault] = faultsOf(entry.tool.fields.inputSchema, value) ?? [];
      if (fault) {
        const path = [tool, ...fault.path];
        throw file.errorAt(file.locate(path), `"${path.join('.')}" ${fault.message}.`);
      }
    }
    return {
      read_only,
      skip: [...(configured.skip ?? []), ...skipTools],
      arguments: { ...configured.arguments, ...given },
    };
  };
}
