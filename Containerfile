# An image with ffmpeg, ffprobe, vmafx and vmaf. See doc/archives.md.
#   scripts/package linux && podman build -t vmafx -f Containerfile build/dist

ARG BASE=debian:12-slim

FROM $BASE AS unpacked
ADD vmafx-*-linux-x86_64.tar.xz /archive/
RUN mv /archive/vmafx-* /vmafx && rm -r /vmafx/source

FROM $BASE
COPY --from=unpacked /vmafx /opt/vmafx
# NVIDIA's container toolkit brings NVDEC and NVENC only for the capability "video".
ENV PATH=/opt/vmafx/bin:$PATH NVIDIA_DRIVER_CAPABILITIES=compute,utility,video CUDA_CACHE_PATH=/cache
RUN mkdir -m 1777 /cache
WORKDIR /work
CMD ["vmafx", "--help"]
