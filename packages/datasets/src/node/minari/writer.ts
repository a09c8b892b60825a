import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseOptions, schema, UsageError, type NdArray, type Spec, type TensorDict } from '@rl/tensor';
import { leafSpecs, messageOf } from '@rl/tensor/internal';
import { FileError, ignoringFileErrors, renamePatiently, withGivenPath } from '@rl/tensor/internal/node';
import type * as H5 from 'hdf5/node';
import { EpisodeAssembler, type Episode } from '../../minari/episodes.js';
import { DATA_FOLDER, MAIN_FILE, METADATA_FILE, MINARI_VERSION, toPythonJson } from '../../minari/metadata.js';
import { writeSpace } from '../../minari/spaces.js';
import { checkKeys } from '../../recorded-specs.js';
import { loadHdf5 } from '../hdf5-file.js';
import { BooleanType } from './boolean-type.js';

/** Options of {@link minariWriter}. */
export interface MinariWriterOptions {
  /** The dataset's folder, which must be new or empty. */
  readonly path: string;
  readonly observation: Spec;
  /** In the environment's units. */
  readonly action: Spec;
  /** Minari's name for it, such as `pendulum/expert-v0`. Defaults to the folder's name, with `-v0` if it has no version. */
  readonly id?: string;
  /** The id of the environment. */
  readonly envId?: string;
  /** The name of what chose the actions. */
  readonly algorithm?: string;
}

const TEXT = schema.custom<string>((text) => typeof text === 'string' && text !== '', 'text');
const OPTIONS = {
  path: TEXT,
  observation: schema.spec,
  action: schema.spec,
  id: schema.optional(TEXT),
  envId: schema.optional(TEXT),
  algorithm: schema.optional(TEXT),
};

const DRAFT_FOLDER = 'data.partial';
const DATASET_ID = /^(?:[-\w][-\w/]*[-\w]\/)?[-\w]+-v\d+$/;
const TYPES = { float32: '<f', float64: '<d', int32: '<i', uint8: '<B' } as const;

/** Writes episodes as they end. Made by {@link minariWriter}. */
export class MinariWriter implements Disposable {
  private readonly options: MinariWriterOptions;
  private readonly draft: string;
  private readonly assembler: EpisodeAssembler;
  /** The type in the file of each array that is not stored in its own dtype. */
  private readonly types = new Map<string, string>([['rewards', '<d']]);
  private readonly booleans = new BooleanType();
  private file?: H5.File;
  /** Until it is renamed or deleted. Whatever has its name after that is somebody else's. */
  private hasDraft = true;
  private totals = { episodes: 0, steps: 0 };

  /** @internal */
  constructor(options: MinariWriterOptions, createFile: (path: string) => H5.File) {
    this.options = options;
    this.assembler = new EpisodeAssembler(options.observation, options.action);
    for (const [key, spec] of Object.entries({ observations: options.observation, actions: options.action })) {
      for (const [path, { kind, shape }] of leafSpecs(spec, [key])) {
        if (kind === 'categorical' || kind === 'multiCategorical') this.types.set(path.join('/'), '<q');
        if (kind === 'binary' && shape.length > 0) this.types.set(path.join('/'), '<b');
      }
    }
    this.draft = join(options.path, DRAFT_FOLDER);
    withGivenPath(`write to ${options.path}`, 'Choose a new folder.', () => {
      mkdirSync(options.path, { recursive: true });
      mkdirSync(this.draft);
    });
    this.writing(() => (this.file = createFile(join(this.draft, MAIN_FILE))));
  }

  /** How many episodes have been written. */
  get episodes(): number {
    return this.totals.episodes;
  }

  /** How many steps those episodes have. */
  get steps(): number {
    return this.totals.steps;
  }

  /**
   * Takes the next transitions of any number of environments. Keys that Minari has no place for are left out. A bad
   * batch changes nothing.
   *
   * @param batch - Its last batch axis is time, unless the rows have `streamId`.
   */
  write(batch: TensorDict<unknown>): void {
    if (!this.file) throw new UsageError('MinariWriter.write: the writer is closed.');
    this.writeEpisodes(this.assembler.push(batch));
  }

  /** Writes the episodes that are still running as truncated, and makes the dataset appear. It may be called twice. */
  close(): void {
    const { file, draft } = this;
    if (!file) return;
    this.writeEpisodes(this.assembler.finishAll());
    this.writing(() => {
      file.flush();
      this.file = undefined;
      file.close();
      this.booleans.finish(join(draft, MAIN_FILE));
      writeFileSync(join(draft, METADATA_FILE), JSON.stringify(this.metadata()));
      renamePatiently(draft, join(this.options.path, DATA_FOLDER));
      this.hasDraft = false;
    });
  }

  /** Discards everything, unless the writer was closed. */
  abort(): void {
    const { file } = this;
    this.file = undefined;
    try {
      file?.close();
    } catch {
      // Closing writes too, and fails for the same reason as what came before it.
    }
    if (this.hasDraft) ignoringFileErrors(() => rmSync(this.draft, { recursive: true, force: true }));
    this.hasDraft = false;
  }

  /** The same as {@link abort}, so that an exception never leaves half a dataset that looks whole. */
  [Symbol.dispose](): void {
    this.abort();
  }

  private writeEpisodes(episodes: readonly Episode[]): void {
    this.writing(() => {
      for (const episode of episodes) {
        const steps = episode.get('rewards')!.shape[0];
        const group = this.file!.create_group(`episode_${this.totals.episodes}`);
        group.create_attribute('id', this.totals.episodes, null, '<q');
        group.create_attribute('total_steps', steps, null, '<q');
        for (const [key, array] of episode) this.writeArray(group, key, array);
        this.totals = { episodes: this.totals.episodes + 1, steps: this.totals.steps + steps };
      }
    });
  }

  private writeArray(episode: H5.Group, key: string, { dtype, data, shape }: NdArray): void {
    const path = key.split('/');
    const name = path.pop()!;
    const group = path.reduce(
      (above, part) => (above.get(part) as H5.Group | null) ?? above.create_group(part),
      episode,
    );
    const type = this.types.get(key) ?? (dtype === 'bool' ? undefined : TYPES[dtype]);
    if (type === undefined) return this.booleans.write(group, name, data as Uint8Array, [...shape]);
    const values = type === '<q' ? BigInt64Array.from(data as Int32Array, BigInt) : data;
    group.create_dataset({ name, data: values, shape: [...shape], dtype: type });
  }

  private metadata(): object {
    const { id, envId, algorithm, observation, action } = this.options;
    return {
      dataset_id: id,
      minari_version: MINARI_VERSION,
      data_format: 'hdf5',
      jpeg_encoding: false,
      total_episodes: this.totals.episodes,
      total_steps: this.totals.steps,
      dataset_size: Math.round(statSync(join(this.draft, MAIN_FILE)).size / 1e5) / 10,
      observation_space: toPythonJson(writeSpace(observation)),
      action_space: toPythonJson(writeSpace(action)),
      algorithm_name: algorithm,
      env_id: envId,
    };
  }

  private writing(action: () => void): void {
    try {
      action();
    } catch (cause) {
      this.abort();
      const problem = `Cannot write the dataset ${this.options.path}. Check that its disk has room.`;
      throw new FileError(`${problem}\n${messageOf(cause)}`, { cause });
    }
  }
}

/**
 * Starts a dataset in Minari's HDF5 layout. It appears, whole, when the writer is closed.
 *
 * @example
 * using writer = await minariWriter({ path: 'pendulum-v0', observation: env.observation, action: env.action });
 * for await (const batch of collector) writer.write(batch);
 * writer.close();
 */
export async function minariWriter(options: MinariWriterOptions): Promise<MinariWriter> {
  parseOptions('minariWriter', OPTIONS, options);
  checkKeys('minariWriter', options.observation, ['observation']);
  checkKeys('minariWriter', options.action, ['action']);
  const path = resolve(options.path);
  const name = basename(path).replace(/[^-\w]/g, '_');
  const { id = DATASET_ID.test(name) ? name : `${name}-v0` } = options;
  if (!DATASET_ID.test(id))
    throw new UsageError(`minariWriter: the id "${id}" must look like name-v0 or group/name-v0.`);
  const h5 = await loadHdf5();
  if (existsSync(path) && !(statSync(path).isDirectory() && readdirSync(path).length === 0)) {
    throw new UsageError(`${path} already exists, and a dataset is never overwritten. Choose a new folder.`);
  }
  return new MinariWriter({ ...options, path, id }, (file) => new h5.File(file, 'x', BooleanType.fileOptions));
}
