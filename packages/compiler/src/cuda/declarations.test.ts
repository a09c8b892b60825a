import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { HAS_CUDA_TOOLS, NO_CUDA_TOOLS, TOOLKITS } from '../../../../testing/cuda.js';
import { describeIf } from '../../../../testing/runtimes.js';
import { CU, DRIVER, NVRTC } from './declarations.js';

/** Two types pass alike if they are numbers of one size and sign, or pointers to such, or handles. */
const ALIKE = `#include <cstdint>
#include <cuda.h>
#include <nvrtc.h>
#include <type_traits>
using namespace std;
template<class Ours, class Theirs> constexpr bool alike() {
  if constexpr (is_pointer_v<Ours> && is_pointer_v<Theirs>) {
    using A = remove_cv_t<remove_pointer_t<Ours>>;
    using B = remove_cv_t<remove_pointer_t<Theirs>>;
    if constexpr (is_void_v<A>) return is_void_v<B> || is_class_v<B>;
    else return alike<A, B>();
  } else if constexpr (is_enum_v<Theirs>) return is_same_v<Ours, int> && sizeof(Theirs) == sizeof(int);
  else if constexpr (is_integral_v<Ours> && is_integral_v<Theirs>)
    return sizeof(Ours) == sizeof(Theirs) && is_signed_v<Ours> == is_signed_v<Theirs>;
  else return false;
}
template<class... Ours, class Status, class... Theirs> constexpr bool matches(int (*)(Ours...), Status (*)(Theirs...)) {
  if constexpr (sizeof...(Ours) != sizeof...(Theirs)) return false;
  else return alike<int, Status>() && (alike<Ours, Theirs>() && ...);
}
constexpr bool same(const char *a, const char *b) { return *a == *b && (!*a || same(a + 1, b + 1)); }
#define TEXT(x) #x
#define SYMBOL(x) TEXT(x)
`;

/** The names among some declarations and constants that the headers contradict. */
function contradicted(include, functions, constants = {}) {
  const checks = [
    ...Object.entries(functions).map(([name, parameters]) => {
      const ours = `(int (*)(${parameters.join().replaceAll('_Out_', '')}))nullptr`;
      return [name, `matches(${ours}, ${name}) && same(SYMBOL(${name.replace(/_v\d$/, '')}), "${name}")`];
    }),
    ...Object.entries(constants).map(([name, value]) => [name, `${name} == ${value}`]),
  ];
  const input = ALIKE + checks.map(([name, holds]) => `static_assert(${holds}, "${name}");`).join('\n');
  const flags = ['-std=c++17', '-fsyntax-only', '-Werror=deprecated-declarations', '-x', 'c++', '-'];
  const { stderr } = spawnSync('g++', [...include.map((path) => `-I${path}`), ...flags], { input, encoding: 'utf8' });
  return [...stderr.matchAll(/error: (?:static assertion failed: )?(.*)/g)].map(([, what]) => what);
}

for (const { major, include } of TOOLKITS) {
  describeIf(HAS_CUDA_TOOLS, NO_CUDA_TOOLS, `the headers of CUDA ${major}`, () => {
    test('have every function under the declared symbol and parameters, and every constant', () => {
      expect(contradicted(include, { ...DRIVER, ...NVRTC }, CU)).toEqual([]);
    });

    test('contradict an old symbol, a narrow address, a missing parameter and a wrong constant', () => {
      const wrong = { cuMemFree: ['uint64_t'], cuMemAlloc_v2: ['unsigned *', 'size_t'], cuGraphLaunch: ['void *'] };
      const constants = { CU_STREAM_NON_BLOCKING: 0 };
      expect(contradicted(include, wrong, constants)).toEqual(Object.keys({ ...wrong, ...constants }));
    });
  });
}
