import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { shapesOf } from '../../../../server/src/formats/form/shapes.ts';
import { firstShape, settled, startOf } from '../../../../server/src/formats/form/values.ts';
import { keyOf, type PastCall } from '../../../../server/src/formats/inspector/tools.ts';
import { isObject, member, type JsonObject } from '../../../../server/src/formats/json.ts';
import { expandTemplate } from '../../../../server/src/formats/uri-template.ts';
import { count } from '../../../../server/src/formats/words.ts';
import { Button, Icon, Toggle } from '../../controls/button.tsx';
import { Findings } from '../../controls/findings.tsx';
import { Tabs } from '../../controls/tabs.tsx';
import { assessment, useKept } from '../../state.ts';
import { Definition } from './definition.tsx';
import { Form, Members, RawJson } from './form/form.tsx';
import { History } from './history.tsx';
import { KINDS, schemaOf, stringAt, type Item } from './items.ts';
import { Questions } from './question.tsx';
import { Result } from './result.tsx';
import { call, command, currentSession, isConnected, keepDraft, memory } from './session.ts';

type View = 'form' | 'json' | 'definition' | 'history';

const SHORT_DESCRIPTION = 400;

export function Detail({ item, follow }: { item: Item; follow(uri: string): void }): VNode {
  const { kind, name, key } = item;
  const [wanted, setView] = useKept<View>('tools.view', 'form');
  const [recalled, setRecalled] = useState<string>();
  // Counts the times that the arguments were replaced whole, so that no field keeps its own text.
  const [edition, setEdition] = useState(0);
  const schema = useMemo(() => schemaOf(item), [item.entry]);
  const blank = useMemo(() => startOf(schema, firstShape(shapesOf(schema, schema))), [schema]);
  const start = isObject(blank) ? blank : {};
  const draft = memory.drafts.get(key) ?? start;
  const setDraft = (next: JsonObject): void => keepDraft(key, next, schema);
  const replace = (next: JsonObject): void => (setDraft(next), setEdition(edition + 1));

  const { calls } = currentSession();
  const last = [...calls.values()].findLast((each) => each.key === key);
  const asked = memory.asked.get(key);
  const underWay =
    asked !== undefined && !calls.has(asked) ? asked : last && !last.outcome ? last.id : undefined;
  const history = memory.history.filter((past) => keyOf(past) === key);
  const shown = underWay ? calls.get(underWay) : recalled ? calls.get(recalled) : last;

  const tabs: { id: View; title: string }[] = [
    { id: 'form', title: kind === 'resource' ? 'Contents' : 'Form' },
    ...(kind === 'resource' ? [] : [{ id: 'json', title: 'JSON' } as const]),
    { id: 'definition', title: kind === 'tool' ? 'As a model sees it' : 'Definition' },
    { id: 'history', title: history.length > 0 ? `History (${history.length})` : 'History' },
  ];
  const view = tabs.some(({ id }) => id === wanted) ? wanted : 'form';
  const submit = (): void => {
    if (underWay) return;
    setRecalled(undefined);
    void call(item, draft);
  };
  const recall = (past: PastCall): void => {
    replace(past.arguments);
    setRecalled(past.id);
    setView('form');
  };
  const canComplete = kind === 'prompt' || kind === 'template';
  const complete = (argument: string, value: string): Promise<string[] | undefined> =>
    command({ type: 'complete', kind, name, argument, value, arguments: settled(draft) });

  return (
    <>
      <Heading item={item} />
      <Tabs label="Views" tabs={tabs} value={view} set={setView} />
      {view === 'definition' && <Definition item={item} />}
      {view === 'history' && <History item={item} history={history} recall={recall} />}
      {view === 'form' || view === 'json' ? (
        <div class="work">
          <Form label={`Arguments of ${item.label}`} submit={submit}>
            {view === 'json' ? (
              <RawJson key={edition} value={draft} set={setDraft} />
            ) : (
              kind !== 'resource' && (
                <Members
                  key={edition}
                  schema={schema}
                  value={draft}
                  set={setDraft}
                  complete={canComplete ? complete : undefined}
                />
              )
            )}
            {kind === 'template' && <samp class="muted">{expandTemplate(name, settled(draft))}</samp>}
            <div class="submit">
              <button type="submit" class="primary" aria-disabled={underWay !== undefined} title="Ctrl+Enter">
                <Icon name="play" />
                <span>{KINDS[kind].verb}</span>
              </button>
              {underWay && (
                <Button look="secondary" onClick={() => void command({ type: 'cancel', id: underWay })}>
                  Cancel
                </Button>
              )}
              {kind !== 'resource' && memory.drafts.has(key) && (
                <Button look="link" onClick={() => replace(start)}>
                  Reset
                </Button>
              )}
              {canComplete && !isConnected() && (
                <Button look="link" onClick={() => void command({ type: 'connect' })}>
                  Connect for suggestions
                </Button>
              )}
            </div>
          </Form>
          <div>
            <Questions />
            {shown && <Result key={shown.id} call={shown} isNew={underWay !== undefined} follow={follow} />}
          </div>
        </div>
      ) : (
        <Questions />
      )}
    </>
  );
}

function Heading({ item }: { item: Item }): VNode {
  const { kind, name, label, entry, description, tokens } = item;
  const [isWhole, setWhole] = useState(false);
  const [showsFindings, setShowsFindings] = useState(false);
  const job = assessment();
  const findings = useMemo(
    () => job?.findings.filter(({ tool }) => kind === 'tool' && tool === name) ?? [],
    [job, job?.findings.length],
  );
  const title = stringAt(entry, 'title') ?? stringAt(entry.annotations, 'title');
  const facts = [
    title !== label && title,
    name !== label && name,
    stringAt(entry, 'mimeType'),
    tokens && `about ${count(tokens, 'token')}`,
  ];
  const isLong = description.length > SHORT_DESCRIPTION || description.split('\n').length > 4;
  return (
    <div class="heading">
      <div class="title">
        <h1>{label}</h1>
        <span class="badge">{kind === 'tool' ? effectOf(entry) : kind}</span>
        <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      {description && <p class={isLong && !isWhole ? 'description clamped' : 'description'}>{description}</p>}
      {(isLong || findings.length > 0) && (
        <div class="submit">
          {isLong && (
            <Toggle open={isWhole} set={setWhole}>
              Whole description
            </Toggle>
          )}
          {findings.length > 0 && (
            <Toggle open={showsFindings} set={setShowsFindings}>
              {count(findings.length, 'finding')}
            </Toggle>
          )}
        </div>
      )}
      {showsFindings && job && <Findings findings={findings} job={job} />}
    </div>
  );
}

function effectOf({ annotations }: JsonObject): string {
  if (member(annotations, 'readOnlyHint') === true) return 'read-only';
  return member(annotations, 'destructiveHint') === true ? 'destructive' : 'may write';
}
