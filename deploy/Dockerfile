# From the repository's root: docker build --file deploy/Dockerfile --tag foreshock:0.2.0 .

FROM python:3.11.13-slim-bookworm AS base

FROM base AS build
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev
WORKDIR /source
COPY . .
# pip applies no constraints to an isolated build, which would take the newest Cython.
RUN pip install --no-cache-dir --constraint constraints.txt Cython setuptools
RUN pip wheel --no-build-isolation --no-deps --wheel-dir /wheels .
RUN python -m venv /opt/foreshock
RUN /opt/foreshock/bin/pip install --no-cache-dir --constraint constraints.txt "$(ls /wheels/*.whl)[all]"
# The engine also runs uncompiled, far more slowly. Such an image must not be built.
RUN /opt/foreshock/bin/python -c "import foreshock.forest as m; assert m.__file__.endswith('.so')"

FROM base
RUN useradd --uid 10001 --no-create-home foreshock
COPY --from=build /opt/foreshock /opt/foreshock
ENV PATH=/opt/foreshock/bin:$PATH
USER 10001
WORKDIR /tmp
EXPOSE 6066 6070
ENTRYPOINT ["foreshock"]
CMD ["run"]
