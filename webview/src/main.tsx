import '@vscode/codicons/dist/codicon.css';
import './base.css';
import './findings.css';
import './traffic.css';
import { render } from 'preact';
import type { ToInspector } from '../../server/src/formats/inspector.ts';
import { Check } from './check.tsx';
import { send } from './editor.ts';
import { JobView } from './job-view.ts';
import { Welcome } from './welcome.tsx';

let trusted = true;
let job: JobView | undefined;
let jobNumber = 0;
let drawing = false;

function draw(): void {
  drawing = false;
  render(job ? <Check key={jobNumber} job={job} /> : <Welcome trusted={trusted} />, document.body);
}

window.addEventListener('message', ({ data: message }: MessageEvent<ToInspector>) => {
  if (message.type === 'trust') trusted = message.trusted;
  else if (message.type === 'begin') [job, jobNumber] = [new JobView(message.subject), jobNumber + 1];
  else job?.take(message);
  // However fast events come, the page is drawn once a frame.
  if (!drawing) requestAnimationFrame(draw);
  drawing = true;
});
send({ type: 'ready' });
