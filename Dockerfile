FROM python:3.14-slim

WORKDIR /usr/src/harmtrack
COPY pyproject.toml README.md ./
COPY bot bot
COPY cogs cogs
COPY data data
RUN pip install --no-cache-dir --root-user-action=ignore .

# The database and its backups. A new volume takes its owner and mode from this folder.
WORKDIR /data
RUN chown 10001:10001 . && chmod 700 .
VOLUME /data
ENV HARMTRACK_DB=/data/harmtrack.db

# DISCORD_TOKEN is given when a container starts, so that it is never in the image.
USER 10001:10001
ENTRYPOINT ["harmtrack"]
CMD ["run"]
