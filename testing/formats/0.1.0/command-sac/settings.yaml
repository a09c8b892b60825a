env: ./slide.mjs
steps: 32
episodes: 2
runtime: wasm
hidden: [3]
learningRate: { from: 1e-2, to: 1e-3 }
envs: 2
stepsPerEnv: 4
batchSize: 4
algorithm: sac
warmupSteps: 8
bufferSize: 12
prioritized: { alpha: 0.7 }
checkpointSeconds: 0
logEvery: 8
