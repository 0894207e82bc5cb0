import { anyWriteSign } from './text/write-evidence.ts';
import type { Tool } from './tool.ts';

/**
 * Why a tool that is marked read-only should still not be called unasked, as a clause: 'its name says
 * "delete"'. One weak sign is enough, as a needless doubt costs only a skipped probe.
 */
export function signsOfWriting(tool: Tool): string | undefined {
  return tool.annotations.destructiveHint === true ? 'it is also marked destructive' : anyWriteSign(tool);
}
