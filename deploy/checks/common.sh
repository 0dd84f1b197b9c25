#!/usr/bin/env bash
# What the checks share. Each gets a folder, $work, which goes when it ends, along with its processes.
set -euo pipefail

deploy=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
hindbrain=$(realpath -m "${HINDBRAIN_BIN:-$deploy/../target/debug/hindbrain}")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hindbrain-ci
work=$(mktemp -d)
unset "${!OTEL_@}" "${!HINDBRAIN_@}"

# family PID: prints that process's descendants, each before its own.
family() {
  local child children
  children=$(cat /proc/"$1"/task/*/children 2>/dev/null) || true
  for child in $children; do
    echo "$child"
    family "$child"
  done
}

clean_up() {
  local status=$? pid
  for pid in $(jobs -p); do { family "$pid" && echo "$pid"; } | xargs kill -KILL || true; done
  wait
  if ((status)); then tail -n 15 "$work"/*.log || true; fi
  rm -rf "$work" "$cache/partial.$$"
}
trap 'clean_up 2>/dev/null' EXIT
trap 'exit 130' HUP INT TERM

fail() {
  echo "$0: $*" >&2
  exit 1
}

# from_debian NAME PACKAGE...: unpacks packages into $cache/NAME, so that no service starts and root
# is not needed. Each is a pattern, which may match nothing, since Debian's releases differ.
from_debian() (
  [[ -d $cache/$1 ]] && exit
  mkdir -p "$work/apt/lists/partial" "$cache/partial.$$"
  cd "$work/apt"
  local apt=(-qq -o "APT::Sandbox::User=$(id -un)") pattern deb
  pattern=$(IFS='|' && echo "^(${*:2})$")
  download() {
    apt-cache "${apt[@]}" pkgnames | grep -E "$pattern" | xargs apt-get "${apt[@]}" download &&
      compgen -G "$1_*.deb" >/dev/null
  }
  if ! download "$2" 2>/dev/null; then
    # The machine's package lists are missing or stale.
    apt+=(-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    apt-get "${apt[@]}" update
    download "$2"
  fi
  for deb in *.deb; do dpkg -x "$deb" "$cache/partial.$$"; done
  rm ./*.deb
  # Another check may have got there first.
  mv -T "$cache/partial.$$" "$cache/$1" 2>/dev/null || [[ -d $cache/$1 ]] || fail "cannot write $cache/$1"
)

jq() {
  local libraries=("$cache"/jq/usr/lib/*-linux-*)
  LD_LIBRARY_PATH=${libraries[0]} "$cache/jq/usr/bin/jq" "$@"
}

# Puts Kubernetes, Helm and Compose on the path. They are fetched together, to load the index once.
from_conda() {
  local prefix=$cache/cluster
  if [[ ! -e $prefix/complete ]]; then
    micromamba create --yes --prefix "$prefix" --channel conda-forge kubernetes-server=1.34 \
      kubernetes-client=1.34 etcd kubernetes-helm=4 docker-compose >"$work/micromamba.log" 2>&1
    touch "$prefix/complete"
  fi
  PATH=$prefix/bin:$PATH
}

# await WHAT COMMAND...: runs the command until it succeeds, for at most 45 s.
await() {
  local deadline=$((SECONDS + 45))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "timed out waiting for $1"
    sleep 0.1
  done
}

# address_in LOG PREFIX: prints the loopback address that a server says it took.
address_in() {
  sed -nE "s|.*$2[^0-9]*(127\.0\.0\.1:[1-9][0-9]*).*|\1|p" "$work/$1.log" 2>/dev/null | grep -m 1 .
}

free_port() {
  perl -MIO::Socket::INET -e 'print IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1)->sockport'
}

# play COMMAND...: has that load generator play a short match, and requires answers.
play() {
  "$@" --matches 1 --bots 4 --seconds 1 --no-cache --json >"$work/report.log" 2>"$work/bench.log" ||
    fail "the match failed"
  jq -e '.missed_fraction < 1' "$work/report.log" >/dev/null || fail "no tick was answered"
}

[[ -x $hindbrain ]] || fail "there is no $hindbrain; run \`cargo build\` or set HINDBRAIN_BIN"
command -v curl >/dev/null || fail "curl is needed"
from_debian jq jq libjq1 libonig5
