# Untested. RL_REDIS_PASSWORD=... docker compose -f docs/distributed/compose.yaml up --scale worker=8
x-rl: &rl
  build: { context: ../.., dockerfile: docs/distributed/Dockerfile }
  environment:
    RL_REDIS_PASSWORD: ${RL_REDIS_PASSWORD:?Choose a password for the server}
  depends_on: [server]
  restart: on-failure

services:
  # It publishes no port, and needs no disk.
  server:
    image: valkey/valkey:9
    command: [valkey-server, --save, '', --requirepass, '${RL_REDIS_PASSWORD}']
    restart: unless-stopped

  worker:
    <<: *rl
    command: [rl, worker, --redis, 'redis://server']

  learner:
    <<: *rl
    volumes: ['runs:/runs']
    command:
      - sh
      - -c
      - |
        if [ -e /runs/hopper/run.json ]; then exec rl train --resume /runs/hopper --redis redis://server; fi
        exec rl train sac Hopper-v5 --out /runs/hopper --redis redis://server

volumes:
  runs:
