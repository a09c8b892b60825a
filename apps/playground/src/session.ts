import { formatCount } from '@rl/viewer';
import { confirmLoss } from './confirm.js';
import type { Controls, Phase } from './controls.js';
import type { Findings } from './findings.js';
import { Playback } from './run/playback.js';
import { RunList } from './run/run-list.js';
import { RunView } from './run/run-view.js';
import { knownLength, runTitle, verdict, type GameVersion, type Run } from './run/run.js';
import { RunStore } from './run/store.js';
import { exportPolicy, isStop, Sandbox, startTraining } from './sandbox/index.js';
import type { Check, PolicyFiles, Problem, RunListener, RunSettings, Training } from './sandbox/index.js';
import { saveFile } from './save-file.js';

/** How often a run in progress is stored, so that a reload costs no more than this. */
const STORE_EVERY_MS = 5000;
/** Checks that take longer are probably in an endless loop. */
const SLOW_CHECK_MS = 5000;
const FILE_NAMES = { module: 'policy.js', declarations: 'policy.d.ts' };
const NOT_STORED = 'This browser does not let the page store runs. Download a policy before you leave.';

/** The parts of the page that a {@link Session} reports to. */
export interface SessionParts {
  readonly controls: Controls;
  readonly findings: Findings;
  /** Puts a run's game in the editor. */
  openCode(game: GameVersion): void;
}

/** Checks, trains and plays games, one run at a time, and keeps every run that has a policy. */
export class Session {
  private readonly playback = new Playback({
    onFailure: (source, problem) => this.fail('The game failed while it was played', source, problem),
    onChange: () => this.enter(this.phase),
  });
  readonly view = new RunView(this.playback.player, (part) => void this.download(this.shown!, part));
  readonly list = new RunList({
    watch: (run) => {
      this.watch(run);
      this.view.agent.scrollIntoView({ block: 'nearest' });
    },
    download: (run) => void this.download(run, 'module'),
    openCode: (run) => this.parts.openCode(run.game),
    drop: (run) => void this.drop(run),
  });
  private readonly store = new RunStore(() => this.list.warning.show(NOT_STORED, 'bad'));
  private phase: Phase = 'idle';
  private checking?: Sandbox;
  private active?: { readonly run: Run; readonly training: Training };
  private shown?: Run;

  constructor(private readonly parts: SessionParts) {
    this.enter('idle');
    void this.store.load().then(() => this.showList());
  }

  /** Whether leaving the page would end a run. */
  get isTraining(): boolean {
    return this.active !== undefined;
  }

  /** Whether a check or a run may start. */
  get isIdle(): boolean {
    return this.phase === 'idle';
  }

  /** Puts a game on the stage, unless a run is there that has not ended. Only one that `mayRun` is played unasked. */
  preview(game: GameVersion, mayRun: boolean): void {
    if (!this.isIdle) return;
    const kept = this.shown?.latest ? ` Run ${this.shown.number} is kept under Your runs.` : '';
    this.showGame(game.title);
    if (mayRun) this.playback.start(game.source);
    else
      this.playback.stop(
        'This code has not run yet. Press Check to see it played at random, or Train to see it learned.',
      );
    this.parts.controls.status.show(`Press Train to teach a bot this game.${kept}`);
  }

  async check(game: GameVersion): Promise<void> {
    const check = await this.runChecks(game);
    if (check === undefined) return;
    const count = check.warnings.length;
    const warnings = count === 0 ? '' : `, with ${count} ${count === 1 ? 'warning' : 'warnings'}`;
    this.enter('idle');
    this.parts.controls.status.show(`The game passed its checks${warnings}.`, count === 0 ? 'good' : 'warning');
    this.showGame(game.title);
    this.playback.start(game.source);
  }

  async train(game: GameVersion, settings: RunSettings): Promise<void> {
    const { status } = this.parts.controls;
    const check = await this.runChecks(game);
    if (check === undefined) return;
    const number = await this.store.nextNumber();
    const run: Run = { number, game, settings, rows: [], randomReturn: check.randomPlay?.returnMean };
    const training = startTraining({ source: game.source }, settings, this.recorder(run));
    this.active = { run, training };
    this.enter('training');
    status.show('Starting the run…');
    this.watch(run);
    try {
      const { policy, ...result } = await training.result;
      run.result = result;
      run.latest = { policy, steps: result.steps };
      run.randomReturn = result.randomReturnMean ?? run.randomReturn;
      await this.end(run);
      const isPoor = result.advice.some(({ kind }) => kind === 'no-better-than-random');
      status.show(`Done. ${verdict(result)}`, isPoor ? 'warning' : 'good');
    } catch (error) {
      await this.end(run);
      if (isStop(error)) status.show(`Stopped. ${run.latest ? 'The run is kept' : 'The run had no policy yet'}.`);
      else this.fail('Training failed', game.source, error as Problem);
    }
  }

  togglePause(): void {
    const { run, training } = this.active!;
    if (this.phase === 'paused') {
      training.resume();
      this.enter('training');
      return this.announce(run);
    }
    training.pause();
    this.enter('paused');
    this.parts.controls.status.show('Paused. You can watch or download the policy as it is now.');
  }

  stop(): void {
    this.checking?.close();
    this.active?.training.stop();
    if (!this.playback.isOverdue) return;
    this.playback.stop('The game was stopped, since it did not finish an episode.');
    this.parts.controls.status.show('Stopped. The game did not finish an episode: look for an endless loop.');
  }

  /** The check of a game that passes. Otherwise the page is idle again. */
  private async runChecks({ source }: GameVersion): Promise<Check | undefined> {
    const { controls, findings } = this.parts;
    const sandbox = (this.checking = new Sandbox({ source }));
    this.enter('checking');
    controls.status.show('Checking the game…');
    const timer = setTimeout(() => controls.status.show('Still checking… Stop ends an endless loop.'), SLOW_CHECK_MS);
    try {
      const check = await sandbox.check();
      findings.show(source, check);
      if (check.errors.length === 0) return check;
      controls.status.show(`The game failed its checks. ${located(check.errors[0])}`, 'bad');
    } catch (error) {
      if (isStop(error)) controls.status.show('Stopped. If the checks took long, look for an endless loop.');
      else this.fail('The checks failed', source, error as Problem);
    } finally {
      clearTimeout(timer);
      sandbox.close();
      this.checking = undefined;
    }
    this.enter('idle');
    return undefined;
  }

  /** Writes what happens into the run, and shows it. */
  private recorder(run: Run): RunListener {
    let storedAt = -Infinity;
    return {
      onPlan: (plan) => {
        run.plan = plan;
        if (this.phase === 'training') this.announce(run);
      },
      onProgress: (progress) => {
        const { controls } = this.parts;
        run.progress = progress;
        const length = knownLength(run);
        controls.showShare(length && progress.steps / length);
        if (run === this.shown) this.view.showProgress(run);
        if (progress.steps >= progress.totalSteps && this.phase === 'training') {
          controls.status.show('Trained. Playing the test episodes…');
        }
      },
      onRow: (row) => {
        run.rows.push(row);
        if (run === this.shown) this.view.show(run, true);
      },
      onPolicy: (policy, steps) => {
        const isPaused = this.phase === 'paused';
        run.latest = { policy, steps };
        if (run === this.shown) {
          this.view.showProgress(run);
          this.playback.catchUp(isPaused);
        }
        if (!isPaused && performance.now() - storedAt < STORE_EVERY_MS) return;
        storedAt = performance.now();
        void this.store.keep(run);
      },
    };
  }

  private announce({ plan, settings }: Run): void {
    const workers = plan?.workers ? ` on ${formatCount(plan.workers)} workers` : '';
    const hint = settings.steps === undefined ? ' It ends by itself, or you can stop it and keep the bot.' : '';
    this.parts.controls.status.show(plan ? `Training with ${plan.algorithm}${workers}.${hint}` : 'Starting the run…');
  }

  /** The run is stored before the page says that it has ended, so a reload after that finds it. */
  private async end(run: Run): Promise<void> {
    if (run.latest) await this.store.keep(run);
    this.active = undefined;
    this.enter('idle');
    this.showList();
    if (run !== this.shown) return;
    if (run.latest === undefined) return this.showGame(run.game.title);
    this.view.show(run, false);
    this.playback.catchUp(true);
  }

  private fail(what: string, source: string, problem: Problem): void {
    this.parts.findings.show(source, { errors: [problem], warnings: [] });
    this.parts.controls.status.show(`${what}. ${located(problem)}`, 'bad');
  }

  private watch(run: Run): void {
    this.shown = run;
    this.view.show(run, run === this.active?.run);
    this.playback.start(run.game.source, run);
    this.showList();
  }

  private showGame(title: string): void {
    this.shown = undefined;
    this.view.showGame(title);
    this.showList();
  }

  private async download(run: Run, part: keyof PolicyFiles): Promise<void> {
    try {
      saveFile(FILE_NAMES[part], (await exportPolicy(run.latest!.policy))[part]);
    } catch (error) {
      this.parts.controls.status.show(`The policy cannot be exported: ${(error as Error).message}`, 'bad');
    }
  }

  private async drop(run: Run): Promise<void> {
    if (!(await confirmLoss(`Drop ${runTitle(run)}? Its policy and its curves cannot be brought back.`, 'Drop')))
      return;
    await this.store.drop(run);
    if (run !== this.shown) return this.showList();
    if (this.active) return this.watch(this.active.run);
    this.showGame('');
    this.playback.stop('The run is dropped.');
  }

  private showList(): void {
    this.list.show(this.active?.run, this.store.all(), this.shown);
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    this.parts.controls.show(phase, this.playback.isOverdue);
  }
}

/** The first line of a problem, after its place. The findings have the rest. */
const located = ({ message, line }: Problem): string => `${line ? `Line ${line}: ` : ''}${message.split('\n')[0]}`;
