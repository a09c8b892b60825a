# To repeat this run: rl train --config config.yaml
algorithm: sac
env: ./../slide.mjs
runtime: wasm
hidden:
  - 3
learningRate:
  from: 0.01
  to: 0.001
envs: 2
stepsPerEnv: 4
batchSize: 4
warmupSteps: 8
bufferSize: 12
prioritized:
  alpha: 0.7
checkpointSeconds: 0
logEvery: 8
steps: 32
seed: 0
episodes: 2
workers: 0
activation: relu
normalizeObservation: false
imageEncoder: {}
network: null
tau: 0.005
updatesPerStep: 1
gamma: 0.99
nSteps: 1
temperature:
  initial: 1
targetEntropy: null
