import fc from 'fast-check';
import { applyPatches } from '../../server/src/locate/apply-edits.ts';
import { toPath } from '../../server/src/formats/json.ts';

export const applyEdits = (lines, edits) =>
  applyPatches(lines, [{ title: '', safety: 'safe', operations: [], edits }]).text;

const put = (holder, key, value) =>
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
const copy = (value) => JSON.parse(JSON.stringify(value));
const isHolder = (value) => typeof value === 'object' && value !== null;
const own = (holder, key) => (isHolder(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined);

function set(holder, [step, ...rest], value) {
  if (step === undefined) return copy(value);
  if (!isHolder(holder) || (Array.isArray(holder) && !/^(-|\d+)$/.test(step)))
    holder = step === '-' ? [] : {};
  const key = Array.isArray(holder) && !Object.hasOwn(holder, step) ? holder.length : step;
  return put(holder, key, set(own(holder, key), rest, value));
}

/** What operations mean, on plain values and with none of the product's code. */
export function applyOperations(value, operations) {
  let root = copy(value);
  for (const operation of operations) {
    const path = toPath(operation.pointer);
    const holder = path.slice(0, -1).reduce(own, root);
    const key = path.at(-1);
    const old = own(holder, key);
    if (operation.op === 'set') root = set(root, path, operation.value);
    else if (old === undefined) continue;
    else if (Array.isArray(holder)) holder.splice(Number(key), operation.op === 'remove' ? 1 : 0);
    else {
      delete holder[key];
      if (operation.op === 'rename') put(holder, operation.to, old);
    }
  }
  return root;
}

/** The ways in which people and programs write JSON. */
export const layouts = fc.record({
  unit: fc.constantFrom('', '  ', '    ', '\t'),
  lineBreak: fc.constantFrom('\n', '\r\n'),
  trailingCommas: fc.boolean(),
  /** For each gap in turn: 1 puts a block comment there and 2 a line comment. */
  comments: fc.oneof(
    fc.constant([0]),
    fc.array(fc.constantFrom(0, 0, 0, 1, 2), { minLength: 1, maxLength: 17 }),
  ),
});

/** JSON text in a layout. Each comment has its own number, such as `#7#`. */
export function write(root, { unit, lineBreak, trailingCommas, comments }) {
  let gaps = 0;
  const gap = () =>
    ['', ` /* #${gaps}# ,} */`, ` // #${gaps}# "]${lineBreak}`][comments[gaps++ % comments.length]];
  const print = (value, indent) => {
    if (!isHolder(value)) return JSON.stringify(value);
    const inner = unit && lineBreak + indent + unit;
    const entries = Object.entries(value);
    const members = entries.map(([key, item], index) => {
      const label = Array.isArray(value) ? '' : `${JSON.stringify(key)}:${unit && ' '}`;
      const comma = trailingCommas || index < entries.length - 1 ? ',' : '';
      return gap() + inner + label + print(item, indent + unit) + gap() + comma;
    });
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    return open + members.join('') + gap() + (unit && entries.length > 0 ? lineBreak + indent : '') + close;
  };
  return print(root, '');
}

export const commentsOf = (text) => text.match(/#\d+#/g)?.sort() ?? [];
