packages:
  - apps/*
  - packages/*
  # Temporal is large, so this is installed apart, by scripts/cluster.mjs.
  - "!apps/goal-cluster"

# These find their binaries in platform packages, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - esbuild
  - node-llama-cpp

# The tests run node-llama-cpp on the CPU of a 64-bit machine, and its GPU builds take hundreds of megabytes.
ignoredOptionalDependencies:
  - "@node-llama-cpp/*-cuda*"
  - "@node-llama-cpp/*-vulkan"
  - "@node-llama-cpp/linux-armv7l"
  - "@node-llama-cpp/linux-riscv64"

# It is optional: where it cannot be built, keys go in a file.
onlyBuiltDependencies:
  - keytar
