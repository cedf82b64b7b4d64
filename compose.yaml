# The scaled-out stack on one machine. docs/operations.md says how to write .env.
x-askdata: &askdata
  build: .
  env_file: .env
  environment:
    ASKDATA_DATABASE_URL: postgresql://askdata:${POSTGRES_PASSWORD:?set it in .env}@postgres/askdata
    ASKDATA_REDIS_URL: redis://valkey:6379/0
    ASKDATA_SECRET_KEY: ${ASKDATA_SECRET_KEY:?set it in .env}
    ASKDATA_ENCRYPTION_KEY: ${ASKDATA_ENCRYPTION_KEY:?set it in .env}
  volumes:
    - home:/data
  depends_on:
    postgres: {condition: service_healthy}
    valkey: {condition: service_healthy}
  init: true
  restart: unless-stopped

services:
  web:
    <<: *askdata
    command: askdata serve --host 0.0.0.0 --web-only --processes 2
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *askdata
    command: askdata worker
    stop_grace_period: 2m  # it finishes the jobs that are under way

  postgres:
    image: pgvector/pgvector:pg17
    command: postgres -c max_connections=300
    environment:
      POSTGRES_USER: askdata
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, askdata]  # by TCP, which is closed while the first start sets up
      interval: 3s
      retries: 20
    restart: unless-stopped

  valkey:
    image: valkey/valkey:8
    command: [valkey-server, --save, ""]  # nothing in it has to outlast a restart
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 3s
    restart: unless-stopped

volumes:
  home:
  postgres:

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.53.0/24  # fixed, so that a proxy on the host always comes from 172.29.53.1
