# The HTTP service. docs/service.md says how to run it, and that this file has not been built yet.
FROM python:3.13 AS build
WORKDIR /source
COPY pyproject.toml CMakeLists.txt README.md LICENSE ./
COPY cpp cpp
COPY data data
COPY python python
RUN python -m venv /nardy && /nardy/bin/pip install --no-cache-dir '.[server]'

FROM python:3.13-slim
COPY --from=build /nardy /nardy
RUN useradd --system nardy && install --directory --owner nardy /data
USER nardy
ENV PATH=/nardy/bin:$PATH
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/v1/ready')"]
ENTRYPOINT ["nardy", "serve", "--host", "0.0.0.0", "--folder", "/data", "--access-log"]
