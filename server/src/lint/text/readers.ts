import type { Change, Fix } from '../rule.ts';
import type { Tool } from '../tool.ts';
import { passagesOf } from './passages.ts';
import { verbsOf, type Verb } from './verbs.ts';
import { wordSet, wordsOf } from './words.ts';
import { anyWriteSign } from './write-evidence.ts';
import { review, set } from '../schema/fixes.ts';

const PLAIN_VERBS = wordSet('get list search find read query describe show view retrieve lookup count');
const SAVES =
  /^(?:save|dest|download|file_?name$)|(?:out(?:put)?|local|target|request|response)_?(?:file|path|dir)/i;
const SIDE_EFFECT =
  /\b(?:saves?|writes?|creates?|downloads?|marks?|consumes?|clears?|starts?|insert|takes?|pops?|claims?|for sale|side.effects?)\b/i;
const LATER_EFFECT =
  /\b(?:this|it|also) (?:also )?(?:reserves|creates|consumes|marks|claims|locks|starts|removes)\b/i;

const WRITES_FILE =
  /\b(?:sav|writ|stor)(?:e|es|ed|ten|ing) (?:\w+ ){0,4}(?:to|in|into) (?:\w+ ){0,2}(?:files?|disk|director)/i;

/** The name and the description agree that the tool reads, and nothing hints at more. */
export function isPlainReader(tool: Tool, named: Verb | undefined = verbsOf(tool).named): boolean {
  const { described, opening } = verbsOf(tool);
  if (!named || !PLAIN_VERBS.has(named.word) || anyWriteSign(tool)) return false;
  if (!described && (named.word === 'query' || !opening)) return false;
  if (LATER_EFFECT.test(tool.description)) return false;
  if (tool.parameters.some(({ key }) => SAVES.test(String(key)))) return false;
  if (passagesOf(tool).some(({ text }) => WRITES_FILE.test(text))) return false;
  return !SIDE_EFFECT.test(opening) && !(named.word === 'query' && /\bsql\b/i.test(tool.description));
}

const COMPUTES = wordSet('convert translate parse encode decode summarize summarise classify');
const KEPT_THING = /^(?:id|ids|file|files|filename|filepath|path|dir|output|url|uri)$/;

/** convert_time works on its arguments alone. convert_file and convert_lead(id) may leave something behind. */
export function onlyWorksOnArguments(tool: Tool): boolean {
  const names = tool.parameters.flatMap(({ key }) => wordsOf(String(key)));
  return (
    COMPUTES.has(wordsOf(tool.name)[0] ?? '') &&
    !names.some((name) => KEPT_THING.test(name)) &&
    !anyWriteSign(tool)
  );
}

export function markReadOnly(tool: Tool): Fix {
  const changes: Change[] = [];

  if (tool.annotations.readOnlyHint !== true) changes.push(set(['annotations', 'readOnlyHint'], true));
  if (tool.annotations.destructiveHint === true) changes.push(set(['annotations', 'destructiveHint'], false));
  return review('Mark the tool as one that only reads', ...changes);
}
