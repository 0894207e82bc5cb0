import fc from 'fast-check';
import { expect, test } from 'vitest';
import { follow } from '../../client/src/follow.ts';
import '../support/seed.ts';

const at = (line, end_line = line) => ({ file: 'a.ts', line, column: 1, end_line, end_column: 2 });

test.each([
  ['nothing changed', at(2), 'a\nb\nc', at(2), true],
  ['lines were added above', at(2), 'x\ny\na\nb\nc', at(4), true],
  ['a line was removed above', at(3), 'b\nc', at(2), true],
  ['only the line breaks changed', at(3), 'a\r\nb\r\nc', at(3), true],
  ['its own line changed', at(2), 'x\na\nB\nc', at(3), false],
  ['a line was added inside it', at(1, 2), 'a\nx\nb\nc', at(1, 2), false],
])('a place is followed when %s', (_, before, now, location, intact) => {
  expect(follow(before, 'a\nb\nc', now)).toEqual({ location, intact });
});

test('a place that is called intact holds the same lines, whatever was edited', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', '}', ''), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(lines, lines, fc.nat(), fc.nat(2), (checked, now, start, more) => {
      const line = (start % checked.length) + 1;
      const before = at(line, Math.min(line + more, checked.length));
      const { location, intact } = follow(before, checked.join('\n'), now.join('\n'));
      const held = now.slice(location.line - 1, location.end_line);
      if (!intact) return;
      expect(held).toEqual(checked.slice(before.line - 1, before.end_line));
    }),
  );
});
