import { Bernoulli, Categorical, MaskedCategorical, Normal, TanhNormal, type Bounds, type Distribution } from '@rl/nn';
import type { Case, Outputs } from './case.js';
import { givenDraws, runCompiled, type Named } from './compiled.js';

type Options = Bounds & { readonly distribution: string };

const MAKERS: Record<string, (parameters: Named, options: Options) => Distribution> = {
  normal: ({ loc, scale }) => new Normal(loc, scale),
  tanhNormal: ({ loc, scale }, bounds) => new TanhNormal(loc, scale, bounds),
  categorical: ({ logits }) => new Categorical(logits),
  maskedCategorical: ({ logits, mask }) => new MaskedCategorical(logits, mask),
  bernoulli: ({ logits }) => new Bernoulli(logits),
};

export function runDistribution(testCase: Case<Options>): Outputs {
  const { options } = testCase;
  const make = MAKERS[options.distribution];
  if (!make) throw new Error(`There is no distribution ${options.distribution}.`);
  return runCompiled(testCase, (inputs) => {
    const others = Object.entries(inputs).map(([key, tensor]) => [key, inputs[`other.${key}`] ?? tensor]);
    const distribution = make(inputs, options);
    const rng = givenDraws(inputs);
    const draw = inputs.noise && distribution.sample(rng);
    return {
      logProb: distribution.logProb(inputs.value),
      kl: distribution.kl(make(Object.fromEntries(others), options)),
      deterministicSample: distribution.deterministicSample(),
      entropy: distribution.entropy(rng),
      probs:
        distribution instanceof Categorical || distribution instanceof Bernoulli ? distribution.probs() : undefined,
      sample: draw?.value,
      sampleLogProb: draw?.logProb,
    };
  });
}
