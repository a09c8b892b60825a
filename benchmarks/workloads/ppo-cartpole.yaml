# 100,000 steps in 391 batches of 256, each used for 20 updates: 7,820 in all.
algorithm: ppo
env: CartPole-v1
steps: 100000
envs: 8
stepsPerEnv: 32
batchSize: 256
epochs: 20
gamma: 0.98
lambda: 0.8
learningRate: { from: 1.0e-3, to: 0 }
clipEpsilon: { from: 0.2, to: 0 }
hidden: [64, 64]
activation: tanh
entropyWeight: 0
criticWeight: 0.5
maxGradientNorm: 0.5
normalizeAdvantage: true
normalizeObservation: false
normalizeReward: false
