import '@vscode/codicons/dist/codicon.css';
import './base.css';
import './findings.css';
import './traffic.css';
import { options, render, type ComponentChildren } from 'preact';
import type { ToInspector } from '../../server/src/formats/inspector.ts';
import { visible } from '../../server/src/formats/words.ts';
import { Check } from './check.tsx';
import { send } from './editor.ts';
import { JobView } from './job-view.ts';
import { Welcome } from './welcome.tsx';

// Once for every element, so that no view can let a server hide or reverse its text.
const spelt = (child: unknown): unknown =>
  typeof child === 'string' ? visible(child) : Array.isArray(child) ? child.map(spelt) : child;
options.vnode = ({ props }) => {
  if (props?.children) props.children = spelt(props.children) as ComponentChildren;
};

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
