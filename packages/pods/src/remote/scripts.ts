// All that runs on a pod. It is POSIX sh, and needs no root, curl, system Python or service manager.
// Values arrive as shell variables, and are never spliced into these texts. Answers are lines of `@TAG VALUE`.

/** `$vllm` and `$models` come from the pod's record, and `$name` is a server's. */
const COMMON = `
cd "$HOME" || exit
PATH=$PATH:$HOME/.local/bin:$HOME/.cargo/bin:/usr/local/nvidia/bin:/usr/lib/wsl/lib
root=$HOME/.pi2-pods
venv=$root/vllm-$vllm
server=$root/servers/$name
case $models in
  "") models=\${HF_HUB_CACHE:-\${HF_HOME:-$HOME/.cache/huggingface}/hub} ;;
  "~" | "~/"*) models=$HOME\${models#"~"} ;;
  /*) ;;
  *) models=$HOME/$models ;;
esac

say() { printf '@%s\\n' "$*"; }
tagged() { tr '\\r' '\\n' | sed "s/^/@$1 /"; echo; }
fail() { say fail "$*"; exit 1; }
own_folder() { [ -d "$root" ] || mkdir -p -m 700 "$root" || fail "cannot make $root."; }
lock() { own_folder; exec 9>"$root/$1.lock"; flock -n 9 || { say waiting; flock 9; } || fail "cannot lock $root."; }
free_kb() { dir=$1; until [ -d "$dir" ]; do dir=$(dirname "$dir"); done; df -Pk "$dir" | { read -r _; read -r _ _ _ kb _; echo "$kb"; }; }
# The folder may be a whole HF_HOME.
cache() { if [ -d "$models/hub" ]; then printf %s "$models/hub"; else printf %s "$models"; fi; }
downloaded_kb() { du -skL "$(cache)/$repository/blobs" 2>/dev/null | cut -f1; }
# The hub's client never resumes a file, so those of an earlier download are of no use.
partial_kb() { du -ckL "$(cache)/$repository"/blobs/*.incomplete 2>/dev/null | tail -n 1 | cut -f1; }

# A process is ours only while its arguments hold the random mark that we gave it, whoever has its id by now.
alive() {
  read -r pid mark socket 2>/dev/null <"$1/process" && [ -n "$socket" ] && grep -qaF "$mark" "/proc/$pid/cmdline" 2>/dev/null
}
living() { for each in "$root"/servers/*; do if alive "$each"; then printf '%s,' "$mark"; fi; done; }

# Runs a command, and ends it and all that it has started when the client goes away.
attached() {
  exec 8<&0
  setsid "$@" </dev/null &
  child=$!
  { read -r _; kill -s TERM -- $child -$child; } <&8 >/dev/null 2>&1 9>&- &
  watcher=$!
  wait $child
  status=$?
  kill $watcher 2>/dev/null
  return $status
}

# Says whether the server at $socket is healthy, and then those of its metrics that are named.
ask() {
  "$venv/bin/python" -I -S -c '
import socket, sys
def get(path):
    with socket.socket(socket.AF_UNIX) as peer:
        peer.settimeout(3)
        peer.connect(sys.argv[1])
        peer.sendall(b"GET %s HTTP/1.0\\r\\nHost: 127.0.0.1\\r\\n\\r\\n" % path)
        return peer.makefile(errors="replace").readlines()
print("@health", sys.argv[1], get(b"/health")[0].split()[1])
if sys.argv[2:]:
    for line in get(b"/metrics"):
        if line.startswith(tuple(sys.argv[2:])): print("@metric", sys.argv[1], line.strip())
' "$socket" "$@" 2>/dev/null </dev/null
}

gpus() {
  nvidia-smi --query-gpu=index,memory.total,memory.used,driver_version,name --format=csv,noheader,nounits 2>&1 </dev/null | tagged gpu
  grep -E '^Mem(Total|Available):' /proc/meminfo 2>/dev/null | tagged ram
}

servers() {
  for each in "$root"/servers/*; do
    [ -s "$each/spec" ] || continue
    if alive "$each"; then state=alive; [ $# = 0 ] || ask "$@"; else state=dead mark=-; fi
    say server "\${each##*/}" $state "$mark" "$(cat "$each/spec")"
  done
}

# A file in the folder tells whether it is still mounted, since the command may mount a folder above it.
mount_models() {
  [ -n "$mount" ] && [ ! -e "$models/.pi2-mounted" ] || return 0
  mkdir -p "$models" 2>/dev/null
  (eval "$mount") </dev/null || mountpoint -q "$models" 2>/dev/null || fail "the command that mounts $models failed."
  mkdir -p "$models" && true >"$models/.pi2-mounted" || fail "cannot write to $models."
}
`;

const script = (body: string) => COMMON + body;

export const INSPECT = script(`
say system "$(uname -s) $(uname -m)"
gpus
for program in flock setsid gzip nvidia-smi; do command -v $program >/dev/null || say missing $program; done
command -v gcc >/dev/null || command -v clang >/dev/null || say missing compiler
for uv in "$root/bin/uv" "$(command -v uv)"; do [ -x "$uv" ] && say uv "$("$uv" --version </dev/null | cut -d' ' -f2)" "$uv"; done
[ -e "$venv/complete" ] && say installed
[ -e "$venv/lacks-kernels" ] && say lacks-kernels
say living "$(living)"
say home "$root"
say free "$(free_kb "$root")"
say cached "$(du -sk "$root/uv-cache" 2>/dev/null | cut -f1)"
`);

export const PREPARE_MODELS = script(`
mount_models
mkdir -p "$models" && [ -w "$models" ] || fail "cannot write to $models. Choose another folder with --models-dir."
say models "$models"
say free "$(free_kb "$models")"
`);

/** Its stdin is the program, compressed. */
export const PUT_UV = script(`
own_folder
draft=$root/bin/uv.$$
mkdir -p "$root/bin" && gzip -d >"$draft" && chmod 755 "$draft" && mv -f "$draft" "$root/bin/uv" || { rm -f "$draft"; fail "cannot write $root/bin/uv."; }
say uv "$root/bin/uv"
`);

/** Takes `$uv`, `$venv_flags`, `$kernels_command`, `$kernels`, and as its arguments those of `uv pip install`. */
export const INSTALL = script(`
lock install
cd "$root" || exit
export UV_CACHE_DIR="$root/uv-cache" UV_PYTHON_INSTALL_DIR="$root/python" NO_COLOR=1
if [ ! -e "$venv/complete" ]; then
  # What an interrupted install has left cannot be trusted. Its downloads stay in the cache.
  rm -rf "$venv"
  attached "$uv" venv $venv_flags "$venv" || exit 1
elif [ "$vllm" != nightly ] && [ ! -e "$venv/lacks-kernels" ]; then
  exit 0
fi
rm -f "$venv/complete" "$venv/lacks-kernels"
attached "$uv" pip install --python "$venv/bin/python" "$@" || exit 1
# Older releases have no such command. It looks for uv on the PATH.
PATH=\${uv%/*}:$PATH
if attached "$venv/bin/vllm" $kernels_command --help >/dev/null 2>&1 && ! attached "$venv/bin/vllm" $kernels_command; then
  # They may have filled the disk.
  attached "$uv" cache clean
  # With none of them vLLM does without, but with some it expects to compile the rest.
  attached "$uv" pip uninstall --python "$venv/bin/python" $kernels || exit 1
  true >"$venv/lacks-kernels"
  say lacks-kernels
fi
attached "$venv/bin/vllm" --version || exit 1
true >"$venv/complete"
`);

/** Its arguments are the names of metrics. */
export const STATUS = script(`
gpus
servers "$@"
`);

/** All that a start is planned from. `$repository` is the model's folder in the cache. */
export const SURVEY = script(`
[ -e "$venv/complete" ] && say installed
mount_models
gpus
servers
say models "$models"
say free "$(free_kb "$models")"
say downloaded "$(downloaded_kb)"
say partial "$(partial_kb)"
`);

/** Describes a model that is a folder on the pod. */
export const READ_MODEL = script(`
mount_models
[ -d "$model" ] || fail "there is no folder $model."
cat "$model/config.json" 2>/dev/null | tagged config
for file in "$model"/*; do [ -f "$file" ] && say file $(wc -c <"$file") "\${file##*/}"; done
true
`);

/**
 * Starts `vllm` with its arguments, unless the servers are no longer those of `$seen`, from which it was planned.
 * A shell leads the process group, and ends whatever vLLM leaves behind, since a stray worker would hold the GPU.
 */
export const LAUNCH = script(`
lock start
[ "$(living)" = "$seen" ] || { say changed; exit 0; }
mkdir -p "$server" && rm -f "$server/exit" "$server/process" && printf '%s\\n' "$spec" >"$server/spec" && true >"$server/log" ||
  { rm -f "$server/spec"; fail "cannot write to $server."; }
# vLLM serves some routes without a key, so it listens in a folder that no other user can enter.
mkdir -m 700 "\${new_socket%/*}" || { rm -f "$server/spec"; fail "cannot make \${new_socket%/*}."; }
eval "$exports"
export HF_HUB_CACHE="$(cache)" PATH="$venv/bin:$PATH"
setsid sh -c 'trap : TERM; exit_file=$1 socket=$2; shift 2; "$@"; echo $? >"$exit_file"; rm -rf "\${socket%/*}"; kill -s KILL 0' \\
  "$new_mark" "$server/exit" "$new_socket" "$venv/bin/vllm" "$@" </dev/null >>"$server/log" 2>&1 9>&- &
child=$!
printf '%s\\n' "$child $new_mark $new_socket" >"$server/process" || { kill -s KILL -- $child -$child; fail "cannot write to $server."; }
for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do alive "$server" || [ -e "$server/exit" ] && break; sleep 0.1; done
`);

/** Reports until the server is healthy or has ended. Its arguments are fragments of the log that mark a stage. */
export const WATCH = script(`
fragments=$(printf '%s\\n' "$@")
pause=0.1
while alive "$server"; do
  case $(ask) in *" 200") say healthy; exit 0 ;; esac
  say downloaded "$(downloaded_kb)" || exit
  say stage "$(tr '\\r' '\\n' <"$server/log" | grep -aF "$fragments" | tail -n 1)"
  sleep $pause
  case $pause in 0.1) pause=0.2 ;; 0.2) pause=0.3 ;; 0.3) pause=0.5 ;; *) pause=1 ;; esac
done
`);

export const POST_MORTEM = script(`
alive "$server" && say alive
say exit "$(cat "$server/exit" 2>/dev/null)"
say free "$(free_kb "$models")"
tail -c 262144 "$server/log" 2>/dev/null | tagged log
`);

/** Gives the server's socket, and ends when the server does. */
export const FOLLOW_SERVER = script(`
if alive "$server"; then say socket "$socket"; attached tail -f --pid="$pid" /dev/null; fi
true
`);

export const HEALTH = script(`
alive "$server" && case $(ask) in *" 200") say healthy ;; esac
true
`);

export const LOGS = script(`
[ -f "$server/log" ] || { say missing; exit 0; }
say found
if [ -n "$follow" ] && alive "$server"; then attached tail -n "$count" -f --pid="$pid" "$server/log"; else tail -n "$count" "$server/log"; fi
true
`);

/** Stops `$name`, or without one every server. The log stays, but not the files that it was in the middle of downloading. */
export const STOP = script(`
partial_files() {
  for process in /proc/[0-9]*; do
    read -r stat <"$process/stat" && set -- \${stat##*) } && [ "$3" = "$pid" ] && readlink "$process"/fd/*
  done 2>/dev/null | grep '/blobs/[^/]*[.]incomplete$'
}
lock start
for each in "$root"/servers/*; do
  [ -e "$each/spec" ] && { [ -z "$name" ] || [ "$each" = "$server" ]; } || continue
  if alive "$each"; then
    partial=$(partial_files)
    kill -s TERM -- "-$pid"
    waited=0
    while alive "$each" && [ $waited -lt $((grace * 10)) ]; do sleep 0.1; waited=$((waited + 1)); done
    if alive "$each"; then kill -s KILL -- "-$pid"; fi
    printf '%s\\n' "$partial" | while IFS= read -r file; do [ -z "$file" ] || rm -f "$file"; done
    say stopped "\${each##*/}"
  else
    say ended "\${each##*/}"
  fi
  case $socket in /tmp/pi2-*/vllm) rm -rf "\${socket%/*}" ;; esac
  rm -f "$each/spec" "$each/process"
done
`);
