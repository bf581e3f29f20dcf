# shellcheck shell=bash
# What the scripts in this folder share.

# Slurm gives its scripts no PATH and no locale.
export PATH=${PATH:-/usr/bin:/bin}:/usr/local/bin:/usr/sbin:/sbin
export LC_ALL=C.UTF-8

load_settings() {
  export PINWATCH_COMMAND=${BASH_SOURCE[0]%/*}/../../bin/pinwatch
  export PINWATCH_MAIL_PROGRAM=mail PINWATCH_REPORT_DELAY=10
  set -a
  # shellcheck source=/dev/null
  source "${PINWATCH_SLURM_SETTINGS:-/etc/pinwatch/slurm.env}"
  set +a
}

# Runs this script again, with the job's id in PINWATCH_JOB_ID, and does not wait for it.
# Slurm waits for a script's output to close and then kills its process group, so it gets its own.
# A collector may take any process with SLURM_JOB_ID for a part of that job, which would then not end.
continue_in_background() {
  set -m
  PINWATCH_JOB_ID=$SLURM_JOB_ID env -u SLURM_JOB_ID -u SLURM_JOBID "$0" "$@" </dev/null &>/dev/null &
  set +m
}

log() {
  logger --tag pinwatch -- "$*"
}

# Prints a few lines on the job with this id, if it is one of the user whom Slurm has named.
brief_of() {
  # The server learns of a job's end some seconds after Slurm does.
  sleep "$PINWATCH_REPORT_DELAY"
  # The lock lets one command run at a time, however many jobs end together.
  {
    flock --wait 300 9 &&
      nice -n 19 timeout 120 "$PINWATCH_COMMAND" job --format brief --wait 45 \
        --user "${SLURM_JOB_USER:?}" -- "$1" 2> >(logger --tag pinwatch)
  } 9<"${PINWATCH_TOKEN_FILE:?}"
}
