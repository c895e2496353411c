FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir "/source[auth,mysql,postgresql]"
RUN useradd --create-home --uid 1000 desk && install -d -o desk -m 700 /data
USER 1000
WORKDIR /home/desk
# There is no VOLUME: one that nobody named would look safe, and be lost with the container.
ENV THRESHOLD_DESK_HOME=/data THRESHOLD_DESK_CONTAINER=1 ADDRESS=0.0.0.0 PORT=8501
EXPOSE 8501
HEALTHCHECK --start-period=60s CMD ["python", "-m", "metrics_core.cli.health"]
CMD ["sh", "-c", "exec threshold-desk serve --address \"$ADDRESS\" --port \"$PORT\" --no-browser"]
