import { describe, expect, test } from 'vitest';
import { findings, messages, patchedTo, tool, warns } from './text-support.ts';

describe('unknown-tool-mention', () => {
  const id = 'unknown-tool-mention';
  const shop = (sentence, names = ['list_products', 'get_order']) => [
    tool('place_order', `Place an order for delivery. ${sentence}`, { ship_mode: { enum: ['get_later'] } }),
    ...names.map((name) => tool(name, 'A tool.')),
  ];

  test.each([
    ['Call find_stocked_products first.', 'Call list_products first.'],
    ['Use `listProducts` for ids.', 'Use `list_products` for ids.'],
    ['Ids come from list_product.', 'Ids come from list_products.'],
    ['See get_orders, then get_orders again.', 'See get_order, then get_order again.'],
    ['Run check_stock() before it.', ''],
    ['The stock_levels tool has the counts.', ''],
    ['Use the "inventory" tool for counts.', ''],
    ['You must call reserve_slot beforehand.', ''],
    ['get_coupon gives the code.', ''],
    ['Use get_order or cancel_order later.', ''],
  ])('%s', (sentence, mended) => {
    expect(patchedTo(id, shop(sentence))).toBe(`Place an order for delivery. ${mended}`.trim());
  });

  test.each([
    'Call list_products first.',
    'Use ship_mode to choose, or use get_later.',
    'Sort by create_time.',
    'Use snake_case for keys.',
    'Returns order_id and delete_count.',
    'Use the read_orders scope.',
    'It wraps the createOrder action.',
    'Use built-in rates, as a top-level tool parameter.',
    'Use search_web if available.',
    'See https://example.com/get_started and SHOP_API_KEY.',
  ])('leaves alone: %s', (sentence) => {
    expect(messages(id, shop(sentence))).toEqual([]);
  });

  test('knows a name that lacks the prefix, in any style', () => {
    expect(patchedTo(id, shop('Use list-carts.', ['shop-list-carts']))).toContain('Use shop-list-carts.');
  });

  test('reads dotted names where the catalog has them, and takes no file, host or field for one', () => {
    const dotted = (sentence) => shop(sentence, ['products.list', 'orders.get_status']);
    expect(patchedTo(id, dotted('Call products.find first.'))).toContain('Call products.list first.');
    expect(patchedTo(id, dotted('See `orders.getStatus`.'))).toContain('See `orders.get_status`.');
    expect(messages(id, dotted('Use the stock.levels tool.'))).toHaveLength(1);
    expect(patchedTo(id, shop('Call list.products first.'))).toContain('Call list_products first.');
    const fine = 'Call products.list first. Use products.json from shop.example.com, e.g. with order.total.';
    expect(messages(id, dotted(fine))).toEqual([]);
    expect(messages(id, shop('It will call stripe.charges.create.'))).toEqual([]);
  });

  test('reads the instructions, and takes a prompt for no tool', () => {
    const catalog = { tools: shop(''), instructions: 'Call get_started first.' };
    expect(findings(id, catalog)).toMatchObject([{ pointer: '/instructions' }]);
    expect(findings(id, { ...catalog, prompts: [{ name: 'get_started' }] })).toEqual([]);
  });
});

describe('unknown-parameter-mention', () => {
  const id = 'unknown-parameter-mention';
  const saying = (text) => tool('list_orders', `List orders. ${text}`, { pageSize: {}, status: {} });

  test.each([
    ['Raise page_size for more.', 'but the parameter is "pageSize"'],
    ['The `statuses` parameter filters.', 'but the parameter is "status"'],
    ['Use the `region` argument to narrow it.', '"region", which is not a parameter'],
    ['Set include_items to true for the lines.', '"include_items", which is not a parameter'],
    [
      '\n\nArgs:\n    status: Which.\n      note: more\n    limit (int): How many.\n\nReturns:\n    total: A count.',
      '"limit", which is not',
    ],
  ])('%s', (text, message) => {
    expect(messages(id, saying(text))).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    'Returns the page_size that was used.',
    'Prefer the "expand" parameter of get_order.',
    'Then call get_order with the `expand` parameter.',
    'There is no `limit` parameter.',
    'Mind the page-size limit.',
  ])('leaves alone: %s', (text) => {
    expect(messages(id, saying(text))).toEqual([]);
  });

  test('a list of names without schemas has no parameters to miss', () => {
    expect(
      findings(id, { name: 'a', description: 'Takes a `path` parameter.' }, { summariesOnly: true }),
    ).toEqual([]);
  });
});

describe('text against the schema', () => {
  const withValue = (schema, description, required = []) =>
    tool('a', 'A.', { value: { ...schema, description } }, { required });
  const states = { type: 'string', enum: ['open', 'closed'] };

  test.each([
    ['default-mismatch', { default: 10 }, 'Page size (default: 25)', true],
    ['default-mismatch', { default: 1000 }, 'Defaults to 1,000.', false],
    ['default-mismatch', { default: 30000 }, 'Milliseconds. Default is 30 seconds.', false],
    ['default-mismatch', { default: false }, 'True by default.', true],
    ['default-mismatch', { default: false }, 'All fields (default: brief)', false],
    ['default-mismatch', { ...states, default: 'open' }, 'open or closed (default)', true],
    ['default-mismatch', { default: '.' }, 'Defaults to the working folder.', false],
    ['default-mismatch', { default: 5 }, 'Defaults to 9 for admins.', false],
    ['default-mismatch', { default: 'main' }, 'Defaults to HEAD.', true],
    ['default-mismatch', { default: 'doc:' }, 'Leave it out for the default prefix.', false],
    ['default-mismatch', { default: 'de' }, 'Defaults to German.', false],
    ['choices-mismatch', states, 'Which:\n- open: in work\n- closed: done\n- stale: forgotten', true],
    ['choices-mismatch', states, "'open' for work, 'closed' for the past, 'any' for both", true],
    ['range-mismatch', { maximum: 100 }, 'Between 1 and 250.', true],
    ['range-mismatch', { minimum: 1 }, 'Minimum: 5', true],
    ['range-mismatch', { maximum: 2147483647 }, 'From 1 to 12.', false],
    ['range-mismatch', { maximum: 60000 }, 'At most 60 seconds.', false],
    ['choices-mismatch', states, 'State: open, closed or merged.', true],
    ['choices-mismatch', states, "'Open' or 'Closed'", true],
    ['choices-mismatch', states, 'Use "all" for both.', true],
    ['choices-mismatch', { type: 'array', items: states }, 'Any of `open`, `draft`.', true],
    ['choices-mismatch', states, 'State (open or closed)', false],
    ['choices-mismatch', states, 'Shown as "New" or "Done" on the board.', false],
    ['requirement-mismatch', {}, 'Project key (required)', true],
    ['requirement-mismatch', {}, 'Project key. Required if there is no id.', false],
  ])('%s: %j with "%s" is %s', (id, schema, description, expected) => {
    expect(warns(id, withValue(schema, description))).toBe(expected);
  });

  test.each([
    ['(Optional) A label.', true],
    ['A label. If omitted, all are listed.', true],
    ['A path; the trailing slash is optional.', false],
    ['The optional values are a and b.', false],
  ])('a required parameter described as "%s" is a mismatch: %s', (description, expected) => {
    expect(warns('requirement-mismatch', withValue({}, description, ['value']))).toBe(expected);
  });

  test("a docstring's entry is checked and patched in place, through Pydantic's null", () => {
    const limit = { anyOf: [{ type: 'integer' }, { type: 'null' }], default: 10 };
    const documented = tool('a', 'List.\n\nArgs:\n    limit: How many\n        (default 50).', { limit });
    expect(patchedTo('default-mismatch', documented)).toBe(
      'List.\n\nArgs:\n    limit: How many\n        (default 10).',
    );
  });

  test("a prompt's argument is checked too", () => {
    const prompts = [
      { name: 'p', arguments: [{ name: 'tone', description: 'Optional tone.', required: true }] },
    ];
    expect(patchedTo('requirement-mismatch', { tools: [], prompts })).toBe(false);
  });
});

describe('copies', () => {
  test.each([
    ['get_user', 'Get a project by its key.', true],
    ['get_user', 'Get the profile of one account.', false],
    ['get_user_by_id', 'List all users.', true],
    ['get_history', 'Get a list of changes.', false],
    ['list_users', 'Get a paginated list of accounts.', false],
    ['enable_hook', 'Disable a hook.', true],
    ['update_user', 'Get one user.', true],
    ['create_user', 'Update a user, or create one.', false],
    ['delete_user', 'Archive a user.', false],
  ])('%s described as "%s" is misstated: %s', (name, description, expected) => {
    const tools = [tool(name, description), tool('get_project', 'One project.')];
    expect(warns('description-misstates-tool', tools)).toBe(expected);
  });

  test.each([
    [{ owner: 'Repository owner', repo: 'Repository owner' }, true],
    [{ max_price: 'Minimum price.' }, true],
    [{ issue_id: 'The ID of the project', project_id: 'Project to look in' }, true],
    [{ id: 'The ID of the issue to delete' }, true],
    [{ created: 'A date, as YYYY-MM-DD.', startDate: 'A date, as YYYY-MM-DD.' }, false],
    [{ parent_id: 'The ID of the page', page_id: 'The page to get' }, false],
  ])('%j holds a copy: %s', (texts, expected) => {
    const properties = Object.fromEntries(
      Object.entries(texts).map(([name, description]) => [name, { description }]),
    );
    expect(warns('copied-parameter-description', tool('get_issue', 'Get an issue.', properties))).toBe(
      expected,
    );
  });
});
