# 300,000 steps in 74 batches of 4,096, each used for 32 updates: 2,368 in all.
algorithm: ppo
env: Pendulum-v1
steps: 300000
envs: 4
stepsPerEnv: 1024
batchSize: 256
epochs: 2
gamma: 0.9
lambda: 0.95
learningRate: 1.0e-3
clipEpsilon: 0.2
initialScale: 1
hidden: [64, 64]
activation: tanh
entropyWeight: 0
criticWeight: 0.5
maxGradientNorm: 0.5
normalizeAdvantage: true
normalizeObservation: false
normalizeReward: true
