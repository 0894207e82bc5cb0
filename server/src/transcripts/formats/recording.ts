import { InputError } from '../../formats/errors.ts';
import { parsed, type JsonObject } from '../../formats/json.ts';
import { FORMATS } from '../../formats/names.ts';
import { clip } from '../../formats/words.ts';
import { amountOf, objectOf, stringOf, uniqueKey } from '../content.ts';
import { Conversation } from '../conversation.ts';
import type { Reader, Sink } from '../episode.ts';

/** A proxy never sees the user's words. A call after so long a silence is taken for a new request. */
const SILENCE_MS = 120_000;

interface Recording {
  conversation: Conversation;
  server?: string;
  lastAt: number;
  /** By the request's id on the wire. */
  calls: Map<string, { id: string; name: string }>;
  /** By tool: calls that the server has answered with a question, and that the host will send again. */
  interrupted: Map<string, string>;
}

/** What `record` writes. */
export class RecordingReader implements Reader {
  private open?: Recording;

  constructor(private readonly sink: Sink) {}

  read(event: JsonObject, file: string, line: number): 'recording' | undefined {
    const { format, type } = event;
    if (typeof format === 'string' && format.startsWith('mcp-assay.')) {
      if (format !== FORMATS.trace)
        throw new InputError(
          `it is ${clip(format, 40)}, and of its own files MCP Assay imports ${FORMATS.trace}`,
        );
      if (event.job !== 'record')
        throw new InputError("it is a trace of MCP Assay's own calls, not of real use");
      this.endFile();
      const conversation = new Conversation(this.sink, { format: 'recording', file, line });
      this.open = { conversation, lastAt: 0, calls: new Map(), interrupted: new Map() };
    }
    if (!this.open || typeof event.seq !== 'number') return undefined;
    this.open.conversation.source.line = line;
    if (type === 'connected') this.open.server = stringOf(objectOf(event.server).name);
    if (type === 'frame' && stringOf(event.label)?.startsWith('tools/call')) readFrame(this.open, event);
    return 'recording';
  }

  endFile(): void {
    this.open?.conversation.end();
    this.open = undefined;
  }
}

function readFrame(recording: Recording, { text, kind, at_ms }: JsonObject): void {
  const { conversation, calls, interrupted, server } = recording;
  const message = objectOf(parsed(stringOf(text) ?? ''));
  const [wireId, at] = [JSON.stringify(message.id), amountOf(at_ms)];
  if (kind === 'request') {
    const params = objectOf(message.params);
    const name = stringOf(params.name);
    if (name === undefined) return;
    const earlier = (params.inputResponses ?? params.requestState) && interrupted.get(name);
    calls.set(wireId, { id: earlier || wireId, name });
    if (earlier) return void interrupted.delete(name);
    if (at - recording.lastAt > SILENCE_MS) conversation.request(undefined);
    // With Claude Code's id for the call, one that its transcript holds too counts once.
    const key = uniqueKey(stringOf(objectOf(params['_meta'])['claudecode/toolUseId']));
    conversation.call({ id: wireId, key, name, server, arguments: params.arguments ?? {}, at });
  } else {
    const call = calls.get(wireId);
    if (!call) return;
    calls.delete(wireId);
    const { resultType, content = [], structuredContent, isError } = objectOf(message.result);
    if (kind === 'error') conversation.result(call.id, objectOf(message.error).message ?? '', true, at);
    else if (resultType === 'input_required') interrupted.set(call.name, call.id);
    else conversation.result(call.id, { content, structuredContent }, Boolean(isError), at);
  }
  recording.lastAt = at;
}
