// Finds the names and values in each kind of record. The rules, hover and completion all work from these.
import { Case, Suite } from '../../formats/case.ts';
import { Config } from '../../formats/config.ts';
import type { Json } from '../../formats/json.ts';
import { ProbeManifest } from '../../formats/probe-manifest.ts';
import { Part, type Mention, type NameKind, type UserRecord, type Values } from './record.ts';

/** Kinds of probe whose call is meant to fail. */
const FAILING_PROBES = ['error-honesty', 'error-guidance'];

class Reader {
  readonly mentions: Mention[] = [];
  readonly values: Values[] = [];

  names(kind: NameKind, part: Part, mayBeAbsent?: boolean): void {
    for (const { text, path } of part.strings) this.mentions.push({ kind, name: text!, path, mayBeAbsent });
  }

  keys(kind: NameKind, part: Part, mayBeAbsent?: boolean): void {
    for (const { key, path } of part.members)
      this.mentions.push({ kind, name: key, path, anchor: 'key', mayBeAbsent });
  }

  hold({ value, path }: Part, role: Values['role'], more: Partial<Values> = {}): void {
    // A call with no arguments may still lack a required one.
    if (value !== undefined || role === 'sent')
      this.values.push({ path, value: value ?? {}, role, tools: [], ...more });
  }

  call(tool: Part, sent: Part, more: Partial<Values>, mayBeAbsent?: boolean): void {
    this.names('tool', tool, mayBeAbsent);
    if (tool.text !== undefined) this.hold(sent, 'sent', { tools: tool.texts, ...more });
  }
}

/** The calls that a case expects, wherever they stand in its groups. */
export function stepsIn(part: Part): Part[] {
  return part.items.flatMap((step) => {
    const inner = [...stepsIn(step.at('any_of')), ...stepsIn(step.at('unordered'))];
    return step.at('tool').value === undefined ? inner : [step];
  });
}

function stepNames(step: Part): string[] {
  const inner = [...step.at('any_of').items, ...step.at('unordered').items];
  return [...step.at('id').texts, ...step.at('tool').texts, ...inner.flatMap(stepNames)];
}

function readCase(root: Part, reader: Reader): void {
  const expected = root.at('expected');
  const needed = root.at('needs').at('tools');
  const isRefused = (call: Part): boolean => call.at('is_error').value === true;
  const isNeeded = (call: Part): boolean => needed.texts.includes(call.at('tool').text!);
  reader.names('principal', root.at('principal'));
  reader.names('fixture', root.at('fixture'));
  reader.names('effect', expected.at('forbidden_effects'));
  reader.names('effect', expected.at('required_effects'));
  reader.names('tool', needed, true);

  let earlier: string[] = [];
  for (const group of expected.at('calls').items) {
    // Within an unordered group, any step may be the earlier one.
    if (group.at('unordered').value) earlier = [...earlier, ...stepNames(group)];
    const inner = [...stepsIn(group.at('any_of')), ...stepsIn(group.at('unordered'))];
    for (const step of [group, ...inner].filter((each) => each.at('tool').text !== undefined)) {
      const about = { tools: step.at('tool').texts, refused: isRefused(step), earlier };
      reader.names('tool', step.at('tool'), isNeeded(step));
      reader.hold(step.at('arguments'), 'expected', about);
      reader.hold(step.at('optional_arguments'), 'expected', about);
      reader.hold(step.at('forbidden_arguments'), 'named', { tools: about.tools });
      reader.hold(step.at('result'), 'result', { earlier });
    }
    earlier = [...earlier, ...stepNames(group)];
  }
  for (const call of [...root.at('fixed_calls').items, ...expected.at('state').items]) {
    reader.call(
      call.at('tool'),
      call.at('arguments'),
      { refused: isRefused(call) },
      isRefused(call) || isNeeded(call),
    );
    reader.hold(call.at('result'), 'result', { earlier });
  }
  for (const fault of root.at('faults').items) {
    const orders = fault.at('orders');
    reader.names('tool', fault.at('tool'), isNeeded(fault));
    reader.names('tool', orders.at('tool'), isNeeded(orders));
    if (orders.at('tool').text)
      reader.hold(orders.at('arguments'), 'expected', { tools: orders.at('tool').texts });
  }
}

/** An effect's own conditions, and each set in its "any_of". */
export function conditionsOf(effect: Part): Part[] {
  return [effect, ...effect.at('any_of').items];
}

function readConfig(root: Part, reader: Reader): void {
  for (const effect of root.at('effects').members) {
    for (const set of conditionsOf(effect)) {
      const tools = set.at('tool').value === undefined ? effect.at('tool').texts : set.at('tool').texts;
      reader.names('tool', set.at('tool'));
      reader.hold(set.at('arguments'), 'expected', { tools, earlier: [], loose: true });
      reader.hold(set.at('ledger'), 'result', { earlier: [] });
    }
  }
  reader.keys('rule', root.at('rules'));
  for (const suppression of root.at('suppressions').items) {
    reader.names('rule', suppression.at('rule'));
    reader.names('tool', suppression.at('tool'), true);
  }
  // These may be about another server than the one whose catalog is at hand.
  for (const settings of root.at('probes').members) {
    reader.names('tool', settings.at('read_only'), true);
    reader.names('tool', settings.at('skip'), true);
    reader.keys('tool', settings.at('arguments'), true);
    for (const sent of settings.at('arguments').members) reader.hold(sent, 'sent', { tools: [sent.key] });
  }
  for (const surface of root.at('surfaces').members) {
    reader.names('tool', surface.at('find_tool'), true);
    reader.names('tool', surface.at('execute_tool'), true);
  }
  for (const preset of root.at('presets').members) {
    reader.names('surface', preset.at('surface'));
    reader.names('case', preset.at('cases'));
    reader.names('category', preset.at('categories'));
  }
}

function readManifest(root: Part, reader: Reader): void {
  for (const probe of root.at('probes').items) {
    const kind = probe.at('probe').text ?? '';
    reader.names('sandbox', probe.at('sandbox'));
    for (const call of [probe, ...probe.at('steps').items]) {
      const fails = FAILING_PROBES.includes(kind) || call.at('expect').at('outcome').text === 'error';
      reader.call(call.at('tool'), call.at('arguments'), { refused: fails, supplied: call.at('field').text });
      if (call.at('tool').text) reader.hold(call.at('field'), 'named', { tools: call.at('tool').texts });
    }
    for (const stage of ['failure', 'recovery', 'validation', 'trigger']) {
      reader.call(probe.at(`${stage}_tool`), probe.at(`${stage}_arguments`), {
        refused: stage === 'failure',
      });
    }
  }
}

const KINDS = {
  case: { declared: Case, read: readCase },
  suite: { declared: Suite, read: undefined },
  config: { declared: Config, read: readConfig },
  manifest: { declared: ProbeManifest, read: readManifest },
};

export function readRecord(kind: UserRecord['kind'], value: Json): UserRecord {
  const { declared, read } = KINDS[kind];
  const reader = new Reader();
  read?.(new Part(value), reader);
  return { kind, declared, value, mentions: reader.mentions, values: reader.values };
}
