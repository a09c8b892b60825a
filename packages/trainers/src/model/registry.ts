import type { Awaitable } from '@rl/envs';
import { variablesOf, type Module, type Variables } from '@rl/nn';
import { UsageError, type Stateful } from '@rl/tensor';
import { statefulGroup } from '@rl/tensor/internal';

type Part = Partial<Stateful> & { readonly compileSeconds?: number; close?(): Awaitable<void> };

/** Everything in a run that has state or must be closed. A checkpoint stores each part under its name. */
export class PartRegistry {
  constructor(
    private readonly all = new Map<string, Part>(),
    private readonly prefix = '',
  ) {}

  /** The same parts, seen from a folder such as that of a group. Without a name, it is this one. */
  within(folder: string | undefined): PartRegistry {
    return folder === undefined ? this : new PartRegistry(this.all, `${this.prefix}${folder}/`);
  }

  keep<T extends object>(name: string, part: T): T {
    if (this.all.has(this.prefix + name))
      throw new UsageError(`The run already has a part named ${JSON.stringify(name)}. Choose another name.`);
    this.all.set(this.prefix + name, part);
    return part;
  }

  /** Puts a part in the place of one that needs no closing. */
  replace<T extends object>(name: string, part: T): T {
    this.all.set(this.prefix + name, part);
    return part;
  }

  find<T extends object>(name: string): T | undefined {
    return this.all.get(this.prefix + name) as T | undefined;
  }

  /** The part of this name, which is made when it is first asked for. */
  once<T extends object>(name: string, make: () => T): T {
    return this.find<T>(name) ?? this.keep(name, make());
  }

  /** The whole run's parts that have state, in the order in which they were kept. */
  get stateful(): Record<string, Stateful> {
    return Object.fromEntries([...this.all].filter(([, part]) => part.saveState)) as Record<string, Stateful>;
  }

  /** Saves and restores those as one. */
  get state(): Stateful {
    return statefulGroup('a run', this.stateful);
  }

  /** The whole run's variables, each under the name of the first part that has it. */
  get variables(): Variables {
    const modules = [...this.all].filter((entry): entry is [string, Module] => 'variables' in entry[1]);
    return variablesOf(Object.fromEntries(modules));
  }

  get compileSeconds(): number {
    return [...this.all.values()].reduce((sum, part) => sum + (part.compileSeconds ?? 0), 0);
  }

  /** Everything on this thread is freed at once. The promise is for workers, and environments that close slowly. */
  async close(): Promise<void> {
    await Promise.all([...this.all.values()].reverse().map((part) => part.close?.()));
  }
}
