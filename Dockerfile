FROM python:3.12-slim-bookworm AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/askdata UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies first, so that a change to the code keeps this layer.
COPY pyproject.toml ./
RUN uv sync --no-default-groups --extra feishu --no-install-project
COPY . .
RUN uv sync --no-default-groups --extra feishu --no-editable

FROM python:3.12-slim-bookworm
RUN useradd --uid 10001 --create-home askdata && install -d -o askdata -m 700 /data
COPY --from=build /opt/askdata /opt/askdata
ENV PATH=/opt/askdata/bin:$PATH ASKDATA_HOME=/data PYTHONUNBUFFERED=1
USER 10001
VOLUME /data
EXPOSE 8000
CMD ["askdata", "serve", "--host", "0.0.0.0"]
