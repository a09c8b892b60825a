export { onDisk, type DiskStorage, type OnDiskOptions } from './node/on-disk.js';
