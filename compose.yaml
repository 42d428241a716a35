# docker compose up --detach --build                  starts the bot, or upgrades it
# docker compose run --rm harmtrack doctor --online   runs any other command, such as backup or restore

name: harmtrack # The volume is named after this, so a download into a new folder keeps its data.

services:
  harmtrack:
    build: .
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Copy .env.example to .env, and put your bot's token in it}
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 30s # The bot finishes its replies for up to 20 seconds.
    logging:
      driver: local # Unlike the default, it rotates the log.

volumes:
  data:
