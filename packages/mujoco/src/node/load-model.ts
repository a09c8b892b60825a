import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { UsageError } from '@rl/tensor';
import { loadEngine } from '../engine.js';
import { CompiledModel, type MujocoModel } from '../model.js';

/** What is used of Emscripten's file system, which lives in memory. */
interface EngineFiles {
  open(path: unknown, ...rest: unknown[]): unknown;
  stat(path: unknown, ...rest: unknown[]): unknown;
  mkdirTree(path: string): void;
  writeFile(path: string, data: Uint8Array): void;
  unlink(path: string): void;
}

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** The engine's paths have the form of a URL's on every platform: `/C:/robots/arm.xml`. */
const enginePath = (path: string): string => decodeURIComponent(pathToFileURL(path).pathname);
const hostPath = (path: string): string => (process.platform === 'win32' ? path.slice(1) : path);

/**
 * Runs `body` while each file that the engine asks for is copied in from the disk. MuJoCo's own rules then find the
 * includes, meshes and textures.
 */
function withDiskFiles<T>(files: EngineFiles, body: () => T): T {
  const { open, stat } = files;
  const copied = new Set<string>();
  const fetching =
    (original: EngineFiles['open']): EngineFiles['open'] =>
    (path, ...rest) => {
      if (typeof path === 'string' && path.startsWith('/') && !copied.has(path) && isFile(hostPath(path))) {
        const bytes = readFileSync(hostPath(path));
        files.mkdirTree(path.slice(0, path.lastIndexOf('/')));
        copied.add(path);
        files.writeFile(path, bytes);
      }
      return original.call(files, path, ...rest);
    };
  Object.assign(files, { open: fetching(open), stat: fetching(stat) });
  try {
    return body();
  } finally {
    Object.assign(files, { open, stat });
    for (const path of copied) files.unlink(path);
  }
}

/**
 * Compiles an MJCF file, with the includes, meshes and textures that it names.
 *
 * @example
 * const model = await loadModel(new URL('arm.xml', import.meta.url));
 */
export async function loadModel(file: string | URL): Promise<MujocoModel> {
  const path = typeof file === 'string' ? resolve(file) : fileURLToPath(file);
  if (!isFile(path)) throw new UsageError(`loadModel: there is no file at ${path}.`);
  const engine = await loadEngine();
  const files = engine.FS as unknown as EngineFiles;
  return new CompiledModel(engine, path, () =>
    withDiskFiles(files, () => engine.MjModel.from_xml_path(enginePath(path))),
  );
}
