#!/usr/bin/env bash
# Adds an allocation of workers to a running coordinator.
set -euo pipefail
# Slurm runs a copy of this file from its spool, far from common.sh.
if [[ ${1-} == --as ]]; then library=$3/bin; else library=$(dirname "$(readlink -f "$0")"); fi
[[ -e $library/common.sh ]] || { echo "Run this script itself: it calls sbatch." >&2 && exit 2; }
script=workers.sh
# shellcheck source=deploy/slurm/common.sh
source "$library/common.sh"

usage() {
  cat <<'END'
Usage: workers.sh DIR [OPTION...]
   as: workers.sh ~/runs/q24 --nodes=8 --exclusive --time=1:00:00

Prints the Slurm job's id. DIR is that of coordinator.sh, or with --access a new one.
Options go to sbatch, apart from:
  --access=FILE        the worker.access of a coordinator that was started some other way
  --idle-exit=SECONDS  give the nodes back after this long with nothing to run (default: 300)
END
}

submit_workers() {
  read_arguments "$@"
  ((${#search[@]} == 0)) || refuse "workers take no search: they run those of their coordinator"
  take_option idle-exit 300
  local idle_exit=$value access=$dir/state/worker.access
  [[ $idle_exit =~ ^[1-9][0-9]*$ ]] || refuse "--idle-exit needs whole seconds, not '$idle_exit'"
  take_option access ""
  if [[ -n $value ]]; then
    [[ -f $value && -r $value ]] || refuse "cannot read the access file $value"
    access=$(realpath -s -- "$value")
  elif ! grep -qs '^coordinator.sh ' "$dir/search"; then
    refuse "$dir is not a run of coordinator.sh: name one, or add --access=FILE"
  fi
  choose_program
  make_run_directory
  submit workers workers-%j.log "${options[@]}" -- --access "$access" --idle-exit "$idle_exit"
}

run_workers() {
  enter_job "$1"
  start_workers "${@:2}"
  supervise alive $!
  wait $!
}

# A worker that crashes is started again, which lets the coordinator find the item to blame.
run_node() {
  local status
  for _ in {1..20}; do
    status=0
    env -u SLURM_CPUS_PER_TASK "$1/bin/dragnet" worker --threads "$SLURM_CPUS_ON_NODE" "${@:2}" ||
      status=$?
    ((status > 128 && status != 130 && status != 143)) || break
    sleep 1
  done
  exit "$status"
}

case "${1-} ${2-}" in
  "--as workers") run_workers "${@:3}" ;;
  "--as node") run_node "${@:3}" ;;
  *) submit_workers "$@" ;;
esac
