import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sampleIssues, type Issue } from './issues.js';

/** The issues, in memory and, if a file is given, on disk. */
export class Store {
  readonly issues: Issue[];

  constructor(private readonly file?: string) {
    this.issues = file && existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).issues : sampleIssues();
  }

  save(): void {
    if (!this.file) return;
    mkdirSync(dirname(this.file), { recursive: true });
    writeFileSync(this.file, JSON.stringify({ version: 1, issues: this.issues }, null, 2));
  }
}
