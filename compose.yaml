# Sayso with each role as its own service. docs/operating.md has the steps.
name: sayso

x-role: &role
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["cache:/var/cache/sayso"]
  deploy:
    replicas: 2
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  environment: &settings
    SAYSO_DATABASE_URL: postgresql://sayso:${POSTGRES_PASSWORD:?set it in .env}@postgres/sayso
    SAYSO_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
    SAYSO_HOST: 0.0.0.0
    SAYSO_PUBLIC_URL: ${SAYSO_PUBLIC_URL:-http://127.0.0.1:8470}
    SAYSO_TURNS_PER_MINUTE: ${SAYSO_TURNS_PER_MINUTE:-600}
    SAYSO_LOG_LEVEL: ${SAYSO_LOG_LEVEL:-INFO}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        import http.client as h; c = h.HTTPConnection("127.0.0.1", 8470);
        c.request("GET", "/healthz"); raise SystemExit(c.getresponse().status != 200)
    interval: 10s
    timeout: 5s
    start_period: 90s

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # An ERROR can quote people's words, so errors go to the client alone. A recycled WAL file
    # would keep erased words.
    command: >-
      postgres -c max_connections=200 -c autovacuum_naptime=5s -c wal_recycle=off
      -c log_min_messages=log -c log_min_error_statement=panic
    shm_size: 256mb
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["record:/var/lib/postgresql"]
    healthcheck:
      # Over TCP: the server that sets up a new volume listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sayso]
      interval: 2s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    # Nothing on disk: unfinished work is sent again from PostgreSQL.
    command:
      - redis-server
      - --save
      - ""
      - --maxmemory
      - ${SAYSO_REDIS_MEGABYTES:-256}mb
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s

  bridge:
    <<: *role
    command: [sayso, worker, bridge, --port, "8470"]
    # One port of the range for each replica.
    ports: ["127.0.0.1:${SAYSO_PORTS:-8470-8471}:8470"]

  admit:
    <<: *role
    command: [sayso, worker, admit, --port, "8470"]

  classifier:
    <<: *role
    command: [sayso, worker, classifier, --port, "8470"]
    environment:
      <<: *settings
      SAYSO_CLAUDE: ${SAYSO_CLAUDE:-off}
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}

  handler:
    <<: *role
    command: [sayso, worker, handler, --port, "8470"]

  relay:
    <<: *role
    command: [sayso, worker, relay, --port, "8470"]

  reply:
    <<: *role
    command: [sayso, worker, reply, --port, "8470"]

  sweeper:
    <<: *role
    command: [sayso, worker, sweeper, --port, "8470"]

  indexer:
    <<: *role
    command: [sayso, worker, indexer, --port, "8470"]

volumes:
  record:
  cache:
