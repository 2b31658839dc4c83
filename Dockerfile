FROM python:3.11-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY sayso sayso
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --uid 10001 --home-dir /var/lib/sayso --create-home sayso \
    && install -d -o sayso -g sayso /var/cache/sayso

USER 10001
WORKDIR /var/lib/sayso
ENV SAYSO_DATA_DIR=/var/lib/sayso \
    SAYSO_CACHE_DIR=/var/cache/sayso \
    HF_HOME=/var/cache/sayso/hub
EXPOSE 8470
CMD ["sayso", "serve", "--host", "0.0.0.0"]
