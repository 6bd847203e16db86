# LocalStack and Valkey for `rankline up --aws localstack`. See docs/guides/local-stack.md.
name: rankline

services:
  localstack:
    # Releases from March 2026 on need LOCALSTACK_AUTH_TOKEN.
    image: ${LOCALSTACK_IMAGE:-localstack/localstack:4.14.0}
    ports:
      - "127.0.0.1:4566:4566"
    environment:
      SERVICES: dynamodb,s3,sns,sqs
      SQS_ENDPOINT_STRATEGY: path
      DISABLE_EVENTS: "1"
      LOCALSTACK_AUTH_TOKEN:
    healthcheck:
      test: ["CMD", "curl", "--fail", "--silent", "http://localhost:4566/_localstack/health"]
      interval: 2s
      retries: 60

  valkey:
    image: valkey/valkey:8
    command: ["valkey-server", "--save", "", "--maxmemory-policy", "noeviction"]
    ports:
      - "127.0.0.1:6379:6379"
    healthcheck:
      test: ["CMD", "valkey-cli", "ping"]
      interval: 2s
      retries: 30
