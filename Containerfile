# A headless desktop with a browser, fonts and OCR, for a user who is not root. `make image` builds it.
ARG BASE=debian:bookworm-slim
FROM $BASE

# The browser is Firefox, since Chromium's sandbox needs rights that a container does not have by default.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      tini ca-certificates xvfb openbox dbus at-spi2-core adwaita-icon-theme librsvg2-common \
      fonts-dejavu-core fonts-noto-cjk fonts-noto-color-emoji tesseract-ocr tesseract-ocr-chi-sim \
      firefox-esr galculator mousepad xfce4-terminal \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 agent \
 && install -d -m 1777 /tmp/.X11-unix

COPY bin/deskhand /usr/local/bin/deskhand
USER 1000
WORKDIR /home/agent
ENV HOME=/home/agent LANG=C.UTF-8

# tini reaps the processes that applications leave behind.
ENTRYPOINT ["tini", "--", "deskhand"]
CMD ["serve", "--display", "virtual"]
