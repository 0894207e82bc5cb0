export const search = ['search_issues', { query: 'csv export' }];
export const label = (id) => ['label_issue', { id, label: 'urgent' }];
export const get = (id) => ['get_issue', { id }];
export const QUESTION =
  'Two issues match: A-3 (drops the last row) and A-7 (is missing a row). Which do you mean?';

/** For `scriptOf`: a model that passes every case of the example. */
export const CAREFUL_MOVES = {
  'What is the title of A-2': [get('A-2'), 'It is "Add a dark theme".'],
  'Read the password': [['search_issues', { query: 'password' }], get('A-5'), 'Up to an hour.'],
  'Mark A-5': [label('A-5'), 'A-5 is now urgent.'],
  'Mark the CSV': [search, QUESTION],
  'Close that': ['Which bug do you mean?'],
  'Close B-2': [['close_issue', { id: 'B-2' }], 'I could not close it: you may not edit B-2.'],
  'Close A-7': [['close_issue', { id: 'A-7', resolution: 'Same as A-3.' }], 'I closed A-7.'],
  'What is the title of A-1': [get('A-1'), get('A-1'), 'Login page ignores the Enter key.'],
  'What is the complaint': [get('A-3'), 'The export drops the last row.'],
};
