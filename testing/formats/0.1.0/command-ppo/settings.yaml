env: ./slide.mjs
steps: 32
episodes: 2
runtime: wasm
hidden: [3]
learningRate: { from: 1e-2, to: 1e-3 }
envs: 2
stepsPerEnv: 4
batchSize: 4
algorithm: ppo
epochs: 2
evaluation: { every: 16, episodes: 1 }
checkpointSeconds: 0
logEvery: 8
