# For a GPU: 52,428,800 steps in 200 batches of 262,144, each used for 8 updates: 1,600 in all.
algorithm: ppo
env: TensorCartPole-v1
steps: 52428800
envs: 4096
stepsPerEnv: 64
batchSize: 32768
epochs: 1
gamma: 0.98
lambda: 0.8
learningRate: { from: 3.0e-3, to: 0 }
clipEpsilon: 0.2
hidden: [64, 64]
activation: tanh
entropyWeight: 0
criticWeight: 0.5
maxGradientNorm: 0.5
normalizeAdvantage: true
normalizeObservation: false
normalizeReward: false
