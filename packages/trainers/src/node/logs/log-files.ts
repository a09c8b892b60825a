import fs from 'node:fs';
import { join } from 'node:path';
import { isRecord, messageOf } from '@rl/tensor/internal';
import type { LogEntry, Logger } from '../../monitor.js';
import { replaceFile } from '../replace-file.js';
import { reportOf, type Reported } from './report.js';
import { columnsOf, csvHeader, csvLine, rowOf, type Row } from './row.js';
import { eventFileHeader, eventOf } from './tensorboard.js';

const [LINES, TABLE, REPORT] = ['log.jsonl', 'log.csv', 'report.html'];
const EVENTS = /^events\.out\.tfevents\.\d+\.rl$/;
const REPORT_EVERY_MS = 30_000;

/** The rows of a file of JSON Lines. A killed process may have left half of one. */
function readRows(path: string): Row[] {
  const parse = (line: string): unknown => {
    try {
      return JSON.parse(line);
    } catch {
      return undefined;
    }
  };
  const isRow = (row: unknown): row is Row =>
    isRecord(row) &&
    Number.isSafeInteger(row.steps) &&
    typeof row.time === 'number' &&
    Object.values(row).every((value) => value === null || typeof value === 'number');
  return fs.existsSync(path) ? fs.readFileSync(path, 'utf8').split('\n').map(parse).filter(isRow) : [];
}

const lineOf = (row: Row): string => `${JSON.stringify(row)}\n`;

/**
 * A run's log in its folder: as JSON Lines, CSV, TensorBoard events and a report. The first is read back when the run is
 * resumed, and the others follow from it. A file that cannot be written never ends the run.
 */
export class LogFiles implements Logger {
  private rows: Row[] = [];
  private columns: string[] = [];
  private events = '';
  /** Whether the files end where `rows` does, so that the next row can be appended. */
  private isCurrent = false;
  private hasWarned = false;
  private reportAt = Infinity;

  constructor(
    private readonly directory: string,
    private about: Reported,
    private readonly warn: (message: string) => void,
  ) {}

  start({ config, steps }: Parameters<NonNullable<Logger['start']>>[0]): void {
    this.about = { ...this.about, config };
    this.rows = readRows(join(this.directory, LINES)).filter((row) => row.steps <= steps);
    this.reportAt = performance.now() + REPORT_EVERY_MS;
    this.isCurrent = false;
  }

  log(entry: LogEntry): void {
    const row = rowOf(entry);
    this.rows.push(row);
    this.attempt(() => {
      const appends = this.isCurrent && Object.keys(row).every((name) => this.columns.includes(name));
      if (appends) this.append(row);
      else this.rewrite();
    });
    if (performance.now() >= this.reportAt) this.report();
  }

  /** Writes the report, if anything has been logged. */
  report(more: Reported = {}): void {
    if (this.rows.length === 0) return;
    this.about = { ...this.about, ...more };
    this.reportAt = performance.now() + REPORT_EVERY_MS;
    this.attempt(() => this.replace(REPORT, [reportOf(this.rows, this.about)]));
  }

  /** Deletes the files, such as those of a run that failed in this folder. */
  clear(): void {
    this.rows = [];
    const isOwn = (name: string): boolean => [LINES, TABLE, REPORT].includes(name) || EVENTS.test(name);
    for (const name of fs.readdirSync(this.directory).filter(isOwn)) fs.rmSync(join(this.directory, name));
  }

  private append(row: Row): void {
    fs.appendFileSync(join(this.directory, LINES), lineOf(row));
    fs.appendFileSync(join(this.directory, TABLE), csvLine(this.columns, row));
    fs.appendFileSync(join(this.directory, this.events), eventOf(row));
  }

  private rewrite(): void {
    const { rows, directory, isCurrent } = this;
    const columns = (this.columns = columnsOf(rows));
    this.replace(LINES, rows.map(lineOf));
    this.replace(TABLE, [csvHeader(columns), ...rows.map((row) => csvLine(columns, row))]);
    // A new column changes no earlier event. Otherwise the file gets a new name, or a TensorBoard that is running
    // would read on from its old length.
    if (isCurrent) return fs.appendFileSync(join(directory, this.events), eventOf(rows.at(-1)!));
    const older = fs.readdirSync(directory).filter((name) => EVENTS.test(name));
    for (const name of older) fs.rmSync(join(directory, name));
    this.events = `events.out.tfevents.${Date.now()}.rl`;
    fs.writeFileSync(
      join(directory, this.events),
      Buffer.concat([eventFileHeader(rows[0].time), ...rows.map(eventOf)]),
    );
    this.isCurrent = true;
  }

  private replace(name: string, parts: readonly string[]): void {
    replaceFile(join(this.directory, name), (write) => write(Buffer.from(parts.join(''))));
  }

  private attempt(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.isCurrent = false;
      if (!this.hasWarned)
        this.warn(`The log could not be written, and will be once that works again: ${messageOf(error)}`);
      this.hasWarned = true;
    }
  }
}
