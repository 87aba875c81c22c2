# What only ./dev package and ./dev test --full need. ./dev installs it into .tools/packaging.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - patchelf
  - actionlint
  - gxx_linux-aarch64=14
  # The oldest that QEMU's package accepts. It is the Arm kernel's floor for glibc.
  - sysroot_linux-aarch64=2.28
  - qemu-execve-aarch64=10
  # OpenSSL builds with these two, and cargo fetches its source and PCRE2's.
  - make
  - perl
  - rust
