# 3,145,728 steps in 48 batches of 65,536, each used for 8 updates: 384 in all.
# The horizon, the minibatch and the single epoch are PufferLib's defaults.
algorithm: ppo
env: ./pong.ts
steps: 3145728
envs: 1024
stepsPerEnv: 64
batchSize: 8192
epochs: 1
gamma: 0.96
lambda: 0.9
learningRate: 1.0e-2
clipEpsilon: 0.2
hidden: [64, 64]
activation: tanh
entropyWeight: 0.002
criticWeight: 0.5
maxGradientNorm: 0.5
normalizeAdvantage: true
normalizeObservation: false
normalizeReward: false
