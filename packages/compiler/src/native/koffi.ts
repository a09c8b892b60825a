import { createRequire } from 'node:module';
import { Unavailable } from '../target.js';

/** A shared library. It stays loaded while it or one of its functions is referred to. */
export interface SharedLibrary {
  func(declaration: string): (...args: unknown[]) => unknown;
  symbol(name: string): unknown;
  unload(): void;
}

/** The part of koffi that is used, declared here because the package is optional. */
export interface Koffi {
  /** Of an ArrayBuffer or a symbol. */
  address(of: unknown): bigint;
  /** With `null`, the process itself. */
  load(path: string | null): SharedLibrary;
  view(pointer: bigint, bytes: number): ArrayBuffer;
}

export function loadKoffi(): Koffi {
  try {
    return createRequire(import.meta.url)('koffi') as Koffi;
  } catch {
    throw new Unavailable('the optional package koffi could not be loaded; install it with "npm install koffi"');
  }
}
