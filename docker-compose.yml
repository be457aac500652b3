# The whole stack on one machine, fed with made-up alarms: docker compose up
# The live page is at http://127.0.0.1:6070, Grafana at :3000, Prometheus at :9090, Alertmanager at
# :9093 and Kafka at :9092.
name: foreshock

x-service: &service
  restart: unless-stopped

x-check: &check
  interval: 10s
  timeout: 20s
  retries: 6
  start_period: 60s

x-foreshock: &foreshock
  <<: *service
  build:
    context: .
    dockerfile: deploy/Dockerfile
  # Not `environment`, which a service's own would replace whole, brokers and all.
  env_file: deploy/compose.env
  read_only: true
  cap_drop: [ALL]
  depends_on:
    kafka: {condition: service_healthy}

services:
  kafka:
    <<: *service
    image: apache/kafka:4.1.1
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:19093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:19093
      # The defaults need three brokers, and the worker's transactions would never start.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_NUM_PARTITIONS: 4
    healthcheck:
      <<: *check
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]

  # It publishes no port and has no fixed name, so `--scale worker=3` works.
  worker:
    <<: *foreshock
    command: [run, --listen, "0.0.0.0:6066"]
    volumes: ["./examples:/examples:ro"]
    stop_grace_period: 60s
    healthcheck:
      <<: *check
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:6066/readyz")

  forwarder:
    <<: *foreshock
    command:
      - alert
      - --alertmanager=http://alertmanager:9093
      - --alert-listen=0.0.0.0:6067
      - --on=rules,warnings,incidents
      - --min-onsets=2
      - --page-url=http://127.0.0.1:6070
    healthcheck:
      <<: *check
      test:
        - CMD
        - python
        - -c
        - >-
          import urllib.request as r;
          assert b"\nforeshock_forwarder_ready 1" in r.urlopen("http://127.0.0.1:6067/metrics").read()

  page:
    <<: *foreshock
    command: [serve, --serve-listen, "0.0.0.0:6070"]
    ports: ["127.0.0.1:6070:6070"]
    healthcheck:
      <<: *check
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:6070/readyz")

  feed:
    <<: *foreshock
    command: [feed]
    healthcheck:
      <<: *check
      test: [CMD, foreshock, inspect, --topics, events]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *check
      test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"]

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
    ports: ["127.0.0.1:9093:9093"]
    volumes:
      - ./deploy/alertmanager:/etc/alertmanager:ro
      - alertmanager:/alertmanager
    healthcheck:
      <<: *check
      test: [CMD, wget, -qO-, "http://127.0.0.1:9093/-/ready"]

  grafana:
    <<: *service
    image: grafana/grafana:11.6.0
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
    environment:
      # Anyone who reaches the port may look, and nobody can sign in with the default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/foreshock.json
    healthcheck:
      <<: *check
      test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]

volumes:
  kafka:
  prometheus:
  alertmanager:
