import { UsageError } from '@rl/tensor';
import { messageOf, nearest } from '@rl/tensor/internal';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { Interrupted } from './interrupted.js';
import { isMistake } from './mistake.js';
import { RELEASE } from './release.js';
import { commandLine } from './shell.js';
import { UntrustedError } from './untrusted-error.js';
import { parseNumber, parsePort } from './values.js';

const JSON_FLAG = ['--json', 'print one JSON value, as the last line of standard output'] as const;
const TRUST_FLAG = ['--trust', 'run the code that the folder names, though you did not train with it'] as const;
const MOVED_FLAG = ['--env <env>', "with --resume, where the environment's module is now"] as const;
const MODULE_FLAG = [
  '--module <path>',
  'with --resume, where another of the recorded modules is now; may be repeated',
] as const;
const LEVEL_FLAG = [
  '--level <name>',
  "of this run's bot: beginner, easy, medium, hard or full (default: full)",
] as const;
const MILLISECONDS_FLAG = ['--milliseconds <n>', 'the time for a move, in place of --simulations'] as const;
const PORT_FLAG = ['--port <n>', "the page's port, or 0 for any (default: 7357 if that is free)"] as const;
const MATCH_FLAGS = 'A match, for a run on a game:';
const AGAINST_HELP = 'the folder of another run, "search" for search with no network, or "random"';
const ENV_HELP =
  'a built-in id (see "rl envs"), gym:ID, pettingzoo:ID or pettingzoo:MODULE, or the path of a TypeScript or JavaScript module';
const REDIS_HELP = 'the server: redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS';
const TRAIN_EXAMPLES = `
Examples:
  rl train ./game.ts                          choose the settings, and train while it improves
  rl train ./game.ts --watch                  also serve a page on which it plays as it learns
  rl train ./game.ts --minutes 10             train for that long
  rl train --resume runs/game --steps 2e7     make a finished run longer
  rl train ./harder.ts --from runs/game       start from the weights of an earlier run
  rl train sac Pendulum-v1 --set gamma=0.98   name the algorithm and its options`;
const EXPLAINED_ERRORS: readonly unknown[] = ['GuardError', 'WorkerError', 'ServerError', 'SweepError', 'FileError'];

const repeated = (entry: string, all: string[] = []): string[] => [...all, entry];

/** A second file would replace the first whole. */
function oneFile(path: string, earlier?: string): string {
  if (earlier === undefined) return path;
  throw new InvalidArgumentError(`Only one file is read, and ${earlier} is given too.`);
}

/** Commander suggests a name only for small typing mistakes. */
function suggestion(command: Command, { code }: CommanderError): string | undefined {
  if (code === 'commander.unknownCommand')
    return nearest(
      command.args[0],
      command.commands.map((c) => c.name()),
    );
  if (code !== 'commander.unknownOption') return undefined;
  const [typed] = command.args.find((word) => /^-\D/.test(word))?.split('=') ?? [''];
  return nearest(
    typed,
    command.options.map(({ long }) => long!),
  );
}

/** A message may repeat an argument, and a server's URL may have been given in the wrong place. */
function withoutPasswords(text: string, argv: readonly string[]): string {
  const logins = argv.flatMap((word) => /rediss?:\/\/(.+@)/i.exec(word)?.[1] ?? []);
  return logins.reduce((rest, login) => rest.replaceAll(login, '***@'), text);
}

/** Anywhere else, a URL would be taken for a path or a setting, and its password would be shown or saved with that. */
function refuseStrayUrl(argv: readonly string[]): void {
  const isStray = (word: string, i: number): boolean =>
    /rediss?:\/\//i.test(word) && !word.startsWith('--redis=') && argv[i - 1] !== '--redis';
  if (argv.some(isStray))
    throw new UsageError("A server's URL goes only after --redis, which train, sweep and worker take.");
}

function refuseMatchFlags(command: Command): void {
  const isGiven = (flag: Option): boolean => command.getOptionValueSource(flag.attributeName()) === 'cli';
  const stray = command.options.find((flag) => flag.helpGroupHeading === MATCH_FLAGS && isGiven(flag));
  if (stray) throw new UsageError(`${stray.long} is for a match. Add --against with ${AGAINST_HELP}.`);
}

/** Each command is loaded when it runs, so those that need no TensorFlow.js start at once. */
export function commands(argv: readonly string[]): Command {
  const rl = new Command('rl').description('Train and evaluate reinforcement-learning agents.').version(RELEASE);
  rl.showSuggestionAfterError(false);
  rl.hook('preAction', () => refuseStrayUrl(argv));

  rl.command('init')
    .description('write a small game, its page, and the command that trains its bot')
    .argument('[dir]', 'the folder to write them in', 'my-game')
    .option(...JSON_FLAG)
    .action(async (directory, flags) => (await import('./commands/init.js')).initCommand(directory, flags));

  rl.command('train')
    .description('train an agent, evaluate it and save it')
    .argument(
      '[algorithm]',
      'one of "rl algorithms", or the path of a module that exports one (default: chosen for the environment)',
    )
    .argument('[env]', `${ENV_HELP} (default: one that suits the algorithm)`)
    .option('--steps <n>', "environment steps in all; offline, updates (default: the preset's, or chosen)", parseNumber)
    .option('--minutes <n>', 'the time to train, in all', parseNumber)
    .option('--until <return>', 'stop once the mean return reaches this', parseNumber)
    .option('--watch', 'serve a page on this machine that shows the agent playing as it learns')
    .option(...PORT_FLAG, parsePort)
    .option('--from <dir>', 'start from the weights of the run in this folder')
    .option(
      '--dataset <path>',
      'what to learn from, or to start a replay buffer with: a Minari folder, or an HDF5 or .npz file',
    )
    .option('--seed <n>', 'the seed of all random numbers (default: 0)', parseNumber)
    .option('--actions <mode>', 'how the saved policy acts: greedy, sample, or auto for the better (default: auto)')
    .option('--out <dir>', 'where to save the run (default: a new folder in runs/)')
    .option('--resume <dir>', 'go on with the run in this folder; with --steps or --minutes, make it longer')
    .option(...MOVED_FLAG)
    .option(...MODULE_FLAG, repeated)
    .option(...TRUST_FLAG)
    .option(
      '--checkpoint-seconds <n>',
      'the time between checkpoints (default: 30, or more for large ones)',
      parseNumber,
    )
    .option('--config <file>', 'a YAML or JSON file of settings', oneFile)
    .option('--set <key=value>', 'one setting, or as env.NAME an option of the environment; may be repeated', repeated)
    .option('--runtime <name>', 'auto, native, wasm, cuda, or eagerly tfjs-cpu, -wasm, -node or -cuda (default: auto)')
    .option(
      '--workers <n>',
      'threads that step the environments (default: 0; 2 for impala; --threads for alphazero)',
      parseNumber,
    )
    .option('--redis <url>', `learn from what "rl worker" collects on other machines, through ${REDIS_HELP}`)
    .option('--shards <n>', 'threads that each learn from a shard of the batch (default: 1)', parseNumber)
    .option('--threads <n>', 'the most threads to compute on (default: one for each core)', parseNumber)
    .option(...JSON_FLAG)
    .addHelpText('after', TRAIN_EXAMPLES)
    .action(async (algorithm, env, flags) => (await import('./commands/train.js')).trainCommand(algorithm, env, flags));

  rl.command('watch')
    .description("serve a page that shows a run's agent playing, with its curves, until stopped")
    .argument('<dir>', 'the folder of a run, finished or in progress')
    .option(...PORT_FLAG, parsePort)
    .option('--env <env>', 'as for "rl eval"')
    .option('--set <key=value>', 'as for "rl eval"', repeated)
    .option(...TRUST_FLAG)
    .action(async (directory, flags) => (await import('./commands/watch.js')).watchCommand(directory, flags));

  rl.command('eval')
    .description('evaluate a saved run')
    .argument('<dir>', 'a folder that "rl train" saved')
    .option('--best', 'take the policy with the highest training return or rating, also of a run that has not finished')
    .option('--episodes <n>', 'how many episodes to play (default: 100)', parseNumber)
    .option('--seed <n>', "the seed of their starting states (default: the run's)", parseNumber)
    .option('--video <file>', 'also write the first episodes as a GIF')
    .option('--env <env>', 'another environment with the same specs, or where its module is now')
    .option('--set <key=value>', "an option of the environment, as env.NAME, over the run's; may be repeated", repeated)
    .option(...TRUST_FLAG)
    .option('--runtime <name>', 'auto, native, wasm or cuda (default: auto)')
    .option(...JSON_FLAG)
    .optionsGroup(MATCH_FLAGS)
    .addOption(new Option('--against <opponent>', AGAINST_HELP).conflicts(['episodes', 'video']))
    .option('--games <n>', 'how many games to play (default: 200)', parseNumber)
    .option('--opening-moves <n>', 'the random moves that begin each game (default: 2)', parseNumber)
    .option('--simulations <n>', 'for a move of each side that searches (default: 400)', parseNumber)
    .option(...MILLISECONDS_FLAG, parseNumber)
    .option(...LEVEL_FLAG)
    .option('--no-search', 'this run plays by its network alone')
    .action(async (directory, flags, command) => {
      if (flags.against !== undefined) return (await import('./commands/match.js')).matchCommand(directory, flags);
      refuseMatchFlags(command);
      return (await import('./commands/eval.js')).evalCommand(directory, flags);
    });

  rl.command('play')
    .description("play a run's game against its bot, in the terminal")
    .argument('<dir>', 'the folder of a run on a game')
    .option('--seat <n>', 'your seat; 0 moves first (default: 0, and the next in each new game)', parseNumber)
    .option(...LEVEL_FLAG)
    .option('--simulations <n>', 'for a move; with 0 the network plays alone (default: 400)', parseNumber)
    .option(...MILLISECONDS_FLAG, parseNumber)
    .option('--seed <n>', "the seed of the dice and of the bot's choices (default: a new one)", parseNumber)
    .option('--best', 'as for "rl eval"')
    .option('--env <env>', 'as for "rl eval"')
    .option('--set <key=value>', 'as for "rl eval"', repeated)
    .option(...TRUST_FLAG)
    .action(async (directory, flags) => (await import('./commands/play.js')).playCommand(directory, flags));

  rl.command('record')
    .description('save the episodes of a run or a script as a dataset')
    .argument('<player>', 'the folder of a trained run, or a module that exports (state) => action')
    .requiredOption('--episodes <n>', 'how many episodes to play', parseNumber)
    .requiredOption('--output <path>', 'a new or empty folder for a Minari dataset, or a new .npz file')
    .option('--seed <n>', 'as for "rl eval", which then plays the same episodes', parseNumber)
    .option('--best', 'as for "rl eval"')
    .option('--env <env>', 'as for "rl eval". A script needs it')
    .option('--set <key=value>', 'as for "rl eval"', repeated)
    .option(...TRUST_FLAG)
    .option('--runtime <name>', 'as for "rl eval"')
    .option(...JSON_FLAG)
    .action(async (player, flags) => (await import('./commands/record.js')).recordCommand(player, flags));

  rl.command('sweep')
    .description('train with many settings and seeds, and rank the settings')
    .argument('[algorithm]', 'as for "rl train"')
    .argument('[env]', 'as for "rl train"')
    .option(
      '--vary <key=values>',
      'a list, or a range such as {min: 1e-4, max: 1e-2, scale: log}; may be repeated',
      repeated,
    )
    .option('--samples <n>', 'draw this many configurations at random (default: the whole grid)', parseNumber)
    .option('--seeds <n>', 'how many seeds each configuration gets, or a list of them (default: 5)')
    .option('--seed <n>', 'the first seed, which also draws the samples (default: 0)', parseNumber)
    .option('--config <file>', 'a YAML or JSON file with vary, samples, seeds and the settings of "rl train"', oneFile)
    .option('--set <key=value>', 'as for "rl train"', repeated)
    .option('--steps <n>', 'as for "rl train"', parseNumber)
    .option('--minutes <n>', 'as for "rl train", for each trial', parseNumber)
    .option('--until <return>', 'as for "rl train"', parseNumber)
    .option('--from <dir>', 'as for "rl train"')
    .option('--dataset <path>', 'as for "rl train"')
    .option('--runtime <name>', 'as for "rl train"')
    .option('--out <dir>', 'where to save the sweep (default: a new folder in runs/)')
    .option('--resume <dir>', 'go on with the sweep in this folder')
    .option(...MOVED_FLAG)
    .option(...MODULE_FLAG, repeated)
    .option(...TRUST_FLAG)
    .option('--retry', 'with --resume, run the trials that failed again')
    .option('--jobs <n>', 'how many trials or batches run at once here (default: a trial for each core)', parseNumber)
    .option(
      '--batch-seeds <n>',
      'on a tensor environment, how many seeds train as one batch (default: up to 32 on cuda, else 1)',
      parseNumber,
    )
    .option('--redis <url>', `run the trials on the workers of ${REDIS_HELP}`)
    .option(...JSON_FLAG)
    .action(async (algorithm, env, flags) => (await import('./commands/sweep.js')).sweepCommand(algorithm, env, flags));

  rl.command('compare')
    .description('compare saved runs over their seeds, as a table, a plot and CSV')
    .argument('<dir...>', 'folders that "rl train" or "rl sweep" saved, or folders of those')
    .option('--out <dir>', 'where to write the plot and the tables (default: a new folder in runs/)')
    .option(...JSON_FLAG)
    .action(async (directories, flags) => (await import('./commands/compare.js')).compareCommand(directories, flags));

  rl.command('worker')
    .description('serve the runs and sweeps that use a Redis or Valkey server, until stopped')
    .argument('[module...]', 'the modules (environments, algorithms, networks) and gym:IDs that it may run')
    .requiredOption('--redis <url>', REDIS_HELP)
    .option('--jobs <n>', 'trials of sweeps that run at once, or 0 for none (default: 1)', parseNumber)
    .option('--actors <n>', 'threads that collect for each run (default: 1)', parseNumber)
    .option('--runtime <name>', 'auto, native, wasm or cuda (default: auto)')
    .action(async (envs, flags) => (await import('./commands/worker.js')).workerCommand(envs, flags));

  rl.command('export')
    .description("write a run's policy for use in a product")
    .argument('<dir>', 'the folder of a trained run')
    .requiredOption('--format <name>', 'js (a module that imports nothing, and its types), onnx or safetensors')
    .requiredOption('--output <file>', 'the file to write')
    .option('--group <name>', 'with many agents, only this group (default: all)')
    .option('--transforms', "with onnx: apply the environment's transforms, such as a frame stack, inside the model")
    .option('--best', 'as for "rl eval"')
    .option(...JSON_FLAG)
    .action(async (directory, flags) => (await import('./commands/export.js')).exportCommand(directory, flags));

  rl.command('envs')
    .description('list the built-in environments')
    .option('--gym', "list Gymnasium's instead, which needs Python")
    .option(...JSON_FLAG)
    .action(async (flags) => (await import('./commands/envs.js')).envsCommand(flags));

  rl.command('algorithms')
    .description('list the algorithms, or the options of one')
    .argument('[name]', 'the algorithm whose options to list: a name, or the path of a module')
    .option(...JSON_FLAG)
    .action(async (name, flags) => (await import('./commands/algorithms.js')).algorithmsCommand(name, flags));

  rl.command('check-env')
    .description('look for mistakes in an environment')
    .argument('<env>', ENV_HELP)
    .option('--set <key=value>', 'an option of the environment, as env.NAME; may be repeated', repeated)
    .option(...JSON_FLAG)
    .action(async (env, flags) => (await import('./commands/check-env.js')).checkEnvCommand(env, flags));

  rl.command('doctor')
    .description('report which runtimes work on this machine')
    .option(...JSON_FLAG)
    .action(async (flags) => (await import('./commands/doctor.js')).doctorCommand(flags));

  for (const command of [rl, ...rl.commands]) {
    command.configureOutput({ outputError: (text, write) => write(withoutPasswords(text, argv)) });
    command.exitOverride((error) => {
      const name = suggestion(command, error);
      if (name !== undefined) console.error(`Did you mean ${name}?`);
      throw error;
    });
  }
  return rl;
}

/** Runs the command line. Returns the exit status: 0 done, 2 wrong usage or input, 1 any other failure. */
export async function main(argv: readonly string[]): Promise<number> {
  try {
    await commands(argv).parseAsync(argv, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (error instanceof UntrustedError)
      error.message += `\nIf it is yours, or you have read it and trust it, run: ${commandLine([...argv, '--trust'])}`;
    // By name, since a user's module may bring its own copy of the packages.
    const name = (error as Error | undefined)?.name;
    const isExplained = isMistake(error) || EXPLAINED_ERRORS.includes(name) || error instanceof Interrupted;
    console.error(isExplained ? `error: ${withoutPasswords(messageOf(error), argv)}` : error);
    return isMistake(error) ? 2 : 1;
  }
}
