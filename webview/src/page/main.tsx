// The inspector's views with no editor around them: the page that `--format html` writes.
import '../start.ts';
import './page.css';
import './theme.css';
import { render } from 'preact';
import { PAGE_DATA, type Page } from '../../../server/src/formats/inspector/page.ts';
import { visible } from '../../../server/src/formats/words.ts';
import { redraw, setDrawing } from '../state.ts';
import { jobOf } from './job.ts';
import { Sheet } from './sheet.tsx';

const page = JSON.parse(document.getElementById(PAGE_DATA)!.textContent) as Page;
const jobs = page.parts.map(jobOf);
document.title = visible(`${page.server ?? 'Report'}: ${page.verdict} · ${document.title}`);
const root = document.body.appendChild(document.createElement('div'));
root.className = 'page';
setDrawing(() => render(<Sheet page={page} jobs={jobs} />, root));
redraw();
