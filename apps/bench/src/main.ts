import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname, resolve } from 'node:path';
import { profile, useRuntime, type RuntimeName } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkChoice, checkCount, messageOf } from '@rl/tensor/internal';
import { Command, CommanderError, Option } from 'commander';
import { Measurer, withWorkload } from './measure.js';
import { Peer, PEERS, PEERS_ON, python, type PeerName } from './peer.js';
import { drawChart } from './report/chart.js';
import { comparison } from './report/compare.js';
import { markdown } from './report/markdown.js';
import { profileView, runProfileView } from './report/profile.js';
import { HEADING, rowLine, summary } from './report/terminal.js';
import { joinResults, readResults, type Omission, type Results, type RowResult } from './result.js';
import { Missing, settingsFor, type Row, type Settings } from './row.js';
import { EXTRA_ROWS, ROWS } from './rows/all.js';
import { profileRun } from './run-profile.js';

interface Flags {
  readonly filter?: string;
  readonly device: string;
  readonly runtime?: string;
  readonly threads: number;
  readonly peer?: true | readonly string[];
  readonly json?: string;
  readonly markdown?: string;
  readonly chart?: string;
  readonly compare?: string;
  readonly from?: readonly string[];
  readonly extra?: boolean;
  readonly once?: boolean;
  readonly profile?: boolean;
  readonly list?: boolean;
}

const REPORT_FLAGS = ['json', 'markdown', 'chart', 'compare'];

/** A flag that replaces measuring, with those that it would leave without effect. */
const instead = (flag: string, description: string, idle: string[]): Option =>
  new Option(flag, description).conflicts(['peer', 'once', ...idle]);

function readFlags(argv: readonly string[]): Flags {
  return new Command('pnpm bench')
    .description("Times the rows of TorchRL's benchmarks, whole updates and training runs.")
    .option('--filter <regex>', 'only the rows whose name, or whose group and mode, match')
    .option('--device <name>', 'cpu or cuda', 'cpu')
    .option('--runtime <name>', 'replaces the runtime of the eager rows, or of the compiled ones')
    .option('--threads <n>', 'for us and for the peers', Number, 1)
    .option('--peer [names...]', `take turns with these, or with all: ${PEERS.join(', ')}`)
    .option('--json <file>', 'write the results')
    .option('--markdown <file>', 'write the table, or with --compare the comparison')
    .option('--chart <file>', 'write the ratios as SVG')
    .option('--compare <file>', 'compare with the results of an earlier --json')
    .addOption(
      instead('--from <files...>', 'report on earlier results instead of measuring', [
        'filter',
        'extra',
        'device',
        'runtime',
        'threads',
      ]),
    )
    .option('--extra', 'add further rows, and the slow peers of the training runs')
    .option('--once', 'run each row once, only to show that it works')
    .addOption(
      instead('--profile', 'show the time of each kernel of a compiled step, or of each part of a training run', [
        'from',
        ...REPORT_FLAGS,
      ]),
    )
    .addOption(instead('--list', "print the rows' names", ['from', 'profile', ...REPORT_FLAGS]))
    .exitOverride()
    .parse(argv, { from: 'user' })
    .opts<Flags>();
}

function chooseRows({ filter = '', extra }: Flags): Row[] {
  const named = [...ROWS, ...EXTRA_ROWS].filter(({ name }) => name === filter);
  if (named.length > 0) return named;
  let pattern: RegExp;
  try {
    pattern = new RegExp(filter);
  } catch (cause) {
    throw new UsageError(`--filter: ${messageOf(cause)}. Write a bracket of a name as \\[.`, { cause });
  }
  const rows = [...ROWS, ...(extra ? EXTRA_ROWS : [])].filter(
    ({ name, group, mode }) => pattern.test(name) || pattern.test(mode ? `${group} ${mode}` : group),
  );
  if (rows.length === 0) throw new UsageError(`No row matches --filter ${filter}. "pnpm bench --list" names them all.`);
  return rows;
}

async function chooseSettings(flags: Flags): Promise<{ settings: Settings; machine: Results['machine'] }> {
  const onGpu = checkChoice('bench', '--device', flags.device, ['cpu', 'cuda']) === 'cuda';
  const threads = checkCount('bench', '--threads', flags.threads);
  const named = flags.runtime === undefined ? undefined : await useRuntime(flags.runtime as RuntimeName);
  const eager = named?.compiled === false ? named.name : ((onGpu ? 'tfjs-cuda' : 'tfjs-wasm') as RuntimeName);
  const compiled = named?.compiled ? named : await useRuntime((onGpu ? 'cuda' : 'auto') as RuntimeName);
  const machine = {
    cpu: `${cpus()[0]?.model.trim()}, ${cpus().length} cores`,
    node: process.versions.node,
    threads,
    compiled: `${compiled.name} (${compiled.description})`,
    eager,
  };
  return { settings: { eager, compiled: compiled.name, threads }, machine };
}

/** The peers that were asked for, and that have one of the rows. */
function choosePeers({ peer = [], threads, device }: Flags, rows: readonly Row[]): Map<PeerName, Peer> {
  const here: readonly PeerName[] = PEERS_ON[device as keyof typeof PEERS_ON];
  const asked = peer === true ? here : peer.map((name) => checkChoice('bench', '--peer', name, PEERS));
  const stranger = asked.find((name) => !here.includes(name));
  if (stranger)
    throw new UsageError(`The peer ${stranger} does not run with --device ${device}. These do: ${here.join(', ')}.`);
  const needed = asked.filter((name) => rows.some(({ rivals }) => rivals.some((rival) => rival.peer === name)));
  if (asked.length > 0 && needed.length === 0)
    throw new UsageError(`None of these rows runs in ${asked.join(' or ')}. Change --peer or --filter.`);
  return new Map(needed.map((name) => [name, new Peer(name, threads)]));
}

/** A row without its extra rivals, unless they were asked for. */
function chooseRivals(row: Row, { extra, peer }: Flags): Row {
  const named = Array.isArray(peer) ? peer : [];
  return { ...row, rivals: row.rivals.filter((rival) => !rival.extra || extra || named.includes(rival.peer)) };
}

/** Gives the peers' versions, and takes those that cannot start out of `peers`. If none can, that is a `UsageError`. */
async function startPeers(peers: Map<PeerName, Peer>): Promise<{ versions: Results['machine']; absent: Omission[] }> {
  const versions: Record<string, string> = {};
  const absent: Omission[] = [];
  for (const [name, peer] of peers) {
    try {
      versions[name] = await peer.versions();
    } catch (error) {
      absent.push({ name, reason: messageOf(error), failed: false });
      peer.close();
      peers.delete(name);
    }
  }
  if (absent.length > 0 && peers.size === 0) throw new UsageError(absent.map(({ reason }) => reason).join('\n'));
  return { versions, absent };
}

async function measure(flags: Flags, save: (results: Results) => void): Promise<Results> {
  const chosen = chooseRows(flags).map((row) => chooseRivals(row, flags));
  const { settings, machine } = await chooseSettings(flags);
  const peers = choosePeers(flags, chosen);
  try {
    const { versions, absent } = await startPeers(peers);
    Object.assign(machine, versions);
    for (const [key, value] of Object.entries(machine)) console.log(`${key}: ${value}`);
    console.log(`\n${HEADING}`);
    const measurer = new Measurer(settings, peers, flags.once ?? false);
    measurer.omitted.push(...absent);
    const rows: RowResult[] = [];
    const results = { machine, rows, omitted: measurer.omitted };
    for (const row of chosen) {
      const result = await measurer.measure(row);
      if (result) console.log(rowLine(result));
      if (result) rows.push(result);
      save(results);
    }
    return results;
  } finally {
    peers.forEach((peer) => peer.close());
  }
}

async function showProfiles(flags: Flags): Promise<void> {
  const { settings } = await chooseSettings(flags);
  const rows = chooseRows(flags).filter(
    ({ group, mode }) => ['value', 'update', 'train'].includes(group) || mode === 'compiled',
  );
  if (rows.length === 0)
    throw new UsageError('--profile needs a compiled step or a training run. Try --filter update.');
  for (const row of rows) {
    try {
      if ('train' in row) console.log(runProfileView(row.name, profileRun(row, settingsFor(row, settings))));
      else console.log(profileView(row.name, await withWorkload(row, settings, ({ run }) => profile(run))));
    } catch (error) {
      if (!(error instanceof Missing)) throw error;
      console.log(`Cannot run: ${row.name}: ${error.message}\n`);
    }
  }
}

function checkWritable(path: string): void {
  try {
    const existing = statSync(resolve(path), { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? path : dirname(resolve(path)), constants.W_OK);
  } catch (cause) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(cause)}. Name a file in a folder that exists.`, { cause });
  }
}

async function bench(flags: Flags): Promise<number> {
  if (flags.list) for (const { name } of chooseRows(flags)) console.log(name);
  else if (flags.profile) await showProfiles(flags);
  if (flags.list || flags.profile) return 0;

  const base = flags.compare === undefined ? undefined : readResults(flags.compare);
  for (const path of [flags.json, flags.markdown, flags.chart]) if (path !== undefined) checkWritable(path);
  const save = (results: Results): void => {
    if (flags.json !== undefined) writeFileSync(flags.json, `${JSON.stringify(results, null, 2)}\n`);
  };
  const results = flags.from ? joinResults(flags.from.map(readResults)) : await measure(flags, save);
  save(results);
  console.log(summary(results));
  if (base) console.log(comparison(results, base));
  if (flags.markdown !== undefined) writeFileSync(flags.markdown, base ? comparison(results, base) : markdown(results));
  if (flags.chart !== undefined) writeFileSync(flags.chart, drawChart(results));
  return results.omitted.some(({ failed }) => failed || process.env.RL_REQUIRE_TOOLS) ? 1 : 0;
}

/** Returns the exit status: 0 done, 2 wrong usage or input, 1 if a row failed. */
export async function main(argv: readonly string[]): Promise<number> {
  // The pixel rows' environment runs in the same Python as the peers.
  process.env.RL_PYTHON = python();
  try {
    return await bench(readFlags(argv));
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    console.error(error instanceof UsageError ? `error: ${error.message}` : error);
    return error instanceof UsageError ? 2 : 1;
  }
}
