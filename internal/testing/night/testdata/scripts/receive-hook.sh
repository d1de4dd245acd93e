#!/usr/bin/env bash
# Origin's pre-receive and post-receive hook. It announces a runner's push to main, before and after the branch moves.
. "$(dirname "$(readlink -f "$0")")/common.sh"
if grep -q ' refs/heads/main$' && [[ $HOME == */machine-* ]]; then announce "${0##*/}"; fi
