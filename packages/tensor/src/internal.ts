// Shared between the @rl packages. Not public: any release may change it.
export { copyRun } from './axes.js';
export { allocate, bytesOf, bytesPerElement, DTYPES, dtypeOfData, holds, isFloat, viewOf } from './dtype.js';
export { checkFormatVersion, checkLimit, messageOf, NO_LEGAL_ACTION, NO_LEGAL_ACTION_CODE } from './errors.js';
export { asWords, gatherBytes, gatherRows, gatherWords } from './gather.js';
export { cloneArray, describeArray } from './ndarray.js';
export { checkChoice, checkCount, checkNumber, checkOptions, nearest, unknownName, type Range } from './options.js';
export { describeGiven } from './options.js';
export { SettingError } from './options.js';
export { checkRng, isRng, keyDrawer, wordsOfRng } from './rng.js';
export { defaultValues, helpTexts, withDefaultValues } from './schema/option-set.js';
export { checkShape, formatShape, isShape, sameShape, sizeOf, startsWith, stridesOf, unravel } from './shape.js';
export { actionMaskShape, categoryCounts, elementCategoryCounts, encodedSize } from './specs/categories.js';
export { isSpec, leafSpecs } from './specs/spec.js';
export { allowedValues, withLayout } from './specs/stored.js';
export { statefulArrays } from './state/arrays.js';
export { statefulGroup, StateReader } from './state/reader.js';
export { joinPieces, readSafetensors, safetensorsPieces, sourceOf, type ForeignDTypes } from './state/safetensors.js';
export { uncheckedDict } from './tensor-dict.js';
export { throwSite } from './throw-site.js';
export { threefry, THREEFRY_PARITY, THREEFRY_ROTATIONS, THREEFRY_ROUNDS } from './threefry.js';
export {
  entryAt,
  formatPath,
  frozenFields,
  isFrozenFields,
  isRecord,
  leavesOf,
  mapFields,
  setEntry,
  treeFrom,
} from './tree.js';
