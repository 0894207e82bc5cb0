import type { RuleInfo } from '../../../formats/rule.ts';
import { unreadableFile } from './unreadable-file.ts';

/** Rules about the files that users own, as opposed to the catalog in them. */
export const FILE_RULES: readonly RuleInfo[] = [unreadableFile];
