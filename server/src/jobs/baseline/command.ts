import { join } from 'shlex';
import type { BaselineRequest } from '../../formats/job.ts';
import { hideCredentials } from '../../workspace/secrets.ts';

/** A command to paste, which reaches the server as the request did. */
export function commandFor(words: readonly string[], request: BaselineRequest): string {
  const { server, configFile, protocol, startTimeoutMs, allowMutation, allowRemoteHttp } = request;
  const valued: [flag: string, values: string | string[] | undefined][] = [
    ['--server', server.server],
    ['--url', server.url],
    ['--header', server.headers],
    ['--env-file', server.envFiles],
    ['--cwd', server.cwd],
    ['--config', configFile],
    ['--protocol', protocol],
    ['--start-timeout', startTimeoutMs === undefined ? undefined : String(startTimeoutMs / 1000)],
  ];
  const choice = [
    ...valued.flatMap(([flag, values = []]) => [values].flat().flatMap((value) => [flag, value])),
    ...(allowMutation ? ['--allow-mutation'] : []),
    ...(allowRemoteHttp ? ['--allow-remote-http'] : []),
    ...(server.command ? ['--', ...server.command] : []),
  ];
  return join(['mcp-assay', ...words, ...hideCredentials(choice)]);
}
