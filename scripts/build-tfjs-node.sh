#!/usr/bin/env bash
# Builds the binding of @tensorflow/tfjs-node-gpu against a local libtensorflow, in a folder of its own.
# Afterwards, NODE_PATH=FOLDER/node_modules gives this checkout the tfjs-node and tfjs-cuda runtimes.
set -euo pipefail
if (($# != 2)) || [[ ! -f $1/include/tensorflow/c/c_api.h ]]; then
  echo "usage: $0 PREFIX FOLDER, where PREFIX has libtensorflow's include/ and lib/" >&2
  exit 2
fi
prefix=$(realpath "$1")
peers=$(realpath "$(dirname "$0")/../packages/runtime/node_modules/@tensorflow")
version=$(node -p "require('$peers/tfjs-core/package.json').version")
mkdir -p "$2"
cd "$2"

# Its own install script would download another libtensorflow.
npm install --prefix . --no-save --ignore-scripts --no-audit --no-fund --loglevel=error \
  "@tensorflow/tfjs-node-gpu@$version" node-gyp@11
modules=$PWD/node_modules

# A program must have one copy of TensorFlow.js.
for name in tfjs-core tfjs-layers tfjs-backend-cpu; do
  rm -rf "$modules/@tensorflow/$name"
  ln -s "$(realpath "$peers/$name")" "$modules/@tensorflow/$name"
done

cd "$modules/@tensorflow/tfjs-node-gpu"
ln -sfn "$prefix" deps
"$modules/.bin/node-gyp" rebuild --loglevel=error --jobs=max \
  --nodedir="$(node -p "path.resolve(fs.realpathSync(process.execPath), '../..')")" \
  --module_name=tfjs_binding --module_path="$PWD/lib/napi-v8" --napi_build_version=8 >/dev/null
