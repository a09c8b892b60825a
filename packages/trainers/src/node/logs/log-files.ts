import fs from 'node:fs';
import { join } from 'node:path';
import { isRecord, messageOf } from '@rl/tensor/internal';
import { checkReplaceable, ignoringFileErrors, lstatIfPresent, replaceFile } from '@rl/tensor/internal/node';
import { startsLike, withFiles } from '@rl/tensor/internal/node';
import type { LogEntry, Logger, RunReplay } from '../../run/monitor.js';
import { reportOf, type Reported } from './report.js';
import { columnsOf, csvHeader, csvLine, rowOf, type Row } from './row.js';
import { REPORT, StoredReplays } from './stored-replays.js';
import { eventFileHeader, eventOf } from './tensorboard.js';

const [LINES, TABLE] = ['log.jsonl', 'log.csv'];
const EVENTS = /^events\.out\.tfevents\.\d+\.rl$/;
const REPORT_EVERY_MS = 30_000;
/** How each file starts, in every release. One that starts otherwise is the user's. */
const STARTS: Readonly<Record<string, RegExp>> = {
  [LINES]: /^\{"steps":\d+,"time":[\d.]+,"seconds":[^,]+,"updates":\d+,"episodes":/,
  [TABLE]: /^steps,time,seconds,updates,episodes[,\r\n]/,
  [REPORT]:
    /^<!doctype html>\s+<html lang="en">\s+<meta charset="utf-8">\s+<meta http-equiv="Content-Security-Policy" content="default-src 'none'; (script-src 'sha256-[^']+'; )?style-src 'unsafe-inline'[^"]*">\s+<meta name="viewport"/,
};

export const isLogName = (name: string): boolean => Object.hasOwn(STARTS, name);

function holdsOwn(directory: string, name: string): boolean {
  const path = join(directory, name);
  return lstatIfPresent(path)?.isFile() === true && startsLike(path, STARTS[name]);
}

/** Whether a run has logged in this folder. */
export const holdsLog = (directory: string): boolean => holdsOwn(directory, LINES);

/** The rows of a file of JSON Lines. A killed process may have left half of one. */
export function readRows(path: string): Row[] {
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
  const text = withFiles(`read ${path}`, () => (lstatIfPresent(path) ? fs.readFileSync(path, 'utf8') : ''));
  return text.split('\n').map(parse).filter(isRow);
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
  private readonly stored = new StoredReplays();
  /** Whether the files end where `rows` does, so that the next row can be appended. */
  private isCurrent = false;
  private hasWarned = false;
  private reportAt = Infinity;
  /** While the run goes on, a file that a spreadsheet holds open can wait for the next entry. */
  private patienceMs: number | undefined = 0;

  constructor(
    private readonly directory: string,
    private about: Reported,
    private readonly warn: (message: string) => void,
  ) {}

  /** Throws if a file that is no run's log has one of the names. */
  checkReplaceable(advice: string, names = Object.keys(STARTS)): void {
    for (const name of names)
      checkReplaceable(join(this.directory, name), (path) => startsLike(path, STARTS[name]), advice);
  }

  start({ config, steps, id }: Parameters<NonNullable<Logger['start']>>[0]): void {
    this.about = { ...this.about, config, id };
    this.rows = readRows(join(this.directory, LINES)).filter((row) => row.steps <= steps);
    this.stored.resume(this.directory, steps);
    // An earlier report tells of other rows.
    this.reportAt = lstatIfPresent(join(this.directory, REPORT)) ? 0 : performance.now() + REPORT_EVERY_MS;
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

  /** The report is written at once, since it is also where a resumed run finds them. */
  replays(recorded: readonly RunReplay[]): void {
    this.stored.add(recorded);
    this.report();
  }

  /** Writes the report, if anything has been logged. */
  report(more: Reported = {}): void {
    if (this.rows.length === 0) return;
    this.about = { ...this.about, ...more };
    this.reportAt = performance.now() + REPORT_EVERY_MS;
    this.attempt(() => this.replace(REPORT, [reportOf(this.rows, this.about, this.stored.shown)]));
  }

  /** Writes the report, and whatever could not be written before. */
  finish(more: Reported = {}): void {
    this.patienceMs = undefined;
    if (this.hasWarned && !this.isCurrent && this.rows.length > 0) this.attempt(() => this.rewrite());
    this.report(more);
  }

  /** If this run has logged nothing, deletes the log of one that failed in this folder. */
  removeUnlessWritten(): void {
    if (this.rows.length > 0) return;
    ignoringFileErrors(() => {
      const own = Object.keys(STARTS).filter((name) => holdsOwn(this.directory, name));
      for (const name of own) fs.unlinkSync(join(this.directory, name));
      this.removeEvents();
    });
  }

  private removeEvents(): void {
    const names = fs.readdirSync(this.directory).filter((name) => EVENTS.test(name));
    for (const name of names) fs.unlinkSync(join(this.directory, name));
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
    this.removeEvents();
    this.events = `events.out.tfevents.${Date.now()}.rl`;
    fs.writeFileSync(
      join(directory, this.events),
      Buffer.concat([eventFileHeader(rows[0].time), ...rows.map(eventOf)]),
    );
    this.isCurrent = true;
  }

  private replace(name: string, parts: readonly string[]): void {
    this.checkReplaceable('Move it.', [name]);
    replaceFile(join(this.directory, name), parts.join(''), { patienceMs: this.patienceMs });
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
