import type { ComponentChildren, VNode } from 'preact';
import { EXIT } from '../../../../server/src/formats/errors.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { EvidenceList } from '../../controls/findings.tsx';
import { send } from '../../editor.ts';
import { command, currentSession, isConnected, memory, sessionJob } from './session.ts';

export function Line({ icon, children }: { icon: string; children: ComponentChildren }): VNode {
  return (
    <div class="line">
      <Icon name={icon} spin={icon === 'loading'} />
      <div>{children}</div>
    </div>
  );
}

function disconnect(): void {
  send({ type: 'cancel', job: sessionJob()!.id });
}

export function ConnectionButtons(): VNode {
  const isUp = isConnected();
  return (
    <>
      <Button
        look="tool"
        icon={isUp ? 'debug-restart' : 'plug'}
        title={isUp ? 'Build and restart the server' : 'Connect'}
        onClick={() => void command({ type: isUp ? 'restart' : 'connect' })}
      />
      {isUp && <Button look="tool" icon="debug-disconnect" title="Disconnect" onClick={disconnect} />}
    </>
  );
}

function isStarting(): boolean {
  const job = sessionJob();
  return (
    job !== undefined && !job.finished && (currentSession().link?.state ?? 'connecting') === 'connecting'
  );
}

function trouble(): string | undefined {
  const { finished } = sessionJob() ?? {};
  if (finished) return finished.exit_code === EXIT.cancelled ? memory.error : finished.error;
  const { link } = currentSession();
  return link?.state === 'failed' || link?.state === 'lost' ? link.message : memory.error;
}

export const hasNotice = (): boolean => isStarting() || trouble() !== undefined;

/** What the connection is doing, unless it is simply there or simply not. */
export function ConnectionNotice(): VNode | null {
  const job = sessionJob();
  const link = job?.finished ? undefined : currentSession().link;
  if (isStarting()) {
    return (
      <div class="notice" role="status">
        <Line icon="loading">
          {job?.step?.text ?? 'Finding the server'}{' '}
          <Button look="link" onClick={disconnect}>
            Stop
          </Button>
        </Line>
      </div>
    );
  }
  const message = trouble();
  if (message === undefined) {
    return link?.message ? (
      <div class="muted" role="status">
        <Line icon="info">{link.message}</Line>
      </div>
    ) : null;
  }

  const retry = (): void => void command({ type: 'restart' });
  return (
    <div class="notice" role="alert">
      <Line icon="error">
        <p>{message}</p>
        {link?.remedy && <p class="muted">{link.remedy}</p>}
        {job && link?.evidence?.length ? <EvidenceList evidence={link.evidence} job={job} /> : null}
        <Button look="secondary" icon="debug-restart" onClick={retry}>
          Connect again
        </Button>
      </Line>
    </div>
  );
}
