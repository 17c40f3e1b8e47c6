packages:
  - apps/*
  - packages/*

# esbuild finds its binary in a platform package, so its install script has nothing to do.
ignoredBuiltDependencies:
  - esbuild
