# The app and PostgreSQL: DATABASE_PASSWORD=... docker compose up. See docs/hosting.md.
services:
  desk:
    build: .
    ports:
      - "127.0.0.1:8501:8501"
    environment:
      THRESHOLD_DESK_STORE: postgresql+psycopg://desk@database/desk
      PGPASSWORD: ${DATABASE_PASSWORD:?Choose a password for the database}
      THRESHOLD_DESK_PUBLIC_URL: ${THRESHOLD_DESK_PUBLIC_URL:-http://localhost:8501}
      THRESHOLD_DESK_ANALYSTS: ${THRESHOLD_DESK_ANALYSTS:-}
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: desk
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Choose a password for the database}
    volumes:
      - projects:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "desk"]
      interval: 5s
      retries: 24
    restart: unless-stopped
volumes:
  projects:
